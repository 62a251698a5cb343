<?php

use Livewire\Livewire;

it('shows the page', function () {
    $response = $this->get('/cart');
    expect($response)->toMatchSnapshot(); // want "whole"
    expect($response->getContent())->toMatchSnapshot(); // want "whole"
    expect(Livewire::test(Cart::class)->html())->toMatchSnapshot(); // want "whole"
    expect($this->getJson('/api/cart')->json('total'))->toMatchSnapshot();
    expect($cache->get('cart'))->toMatchSnapshot();
});
