<?php

it('orders', function () {
    visit('/flour')->click('Order')->assertPathIs('/thanks');
});
