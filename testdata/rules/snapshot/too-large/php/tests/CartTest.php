<?php

it('lists its lines', function () {
    expect(cart()->lines())->toMatchSnapshot(); // want "has 5 lines"
});
