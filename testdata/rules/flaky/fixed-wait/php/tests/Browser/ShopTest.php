<?php

it('sells flour', function () {
    $this->browse(function ($buyer) {
        $buyer->visit('/flour')
            ->pause(700) // want "700ms.*waitForText"
            ->waitFor('#price', 5);
    });
    visit('/flour')->click('Buy')->wait(1)->assertSee('Thanks'); // want "1s"
});
