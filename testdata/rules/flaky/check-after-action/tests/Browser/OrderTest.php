<?php

use Laravel\Dusk\Browser;

final class OrderTest extends Laravel\Dusk\TestCase
{
    public function testOrders(): void
    {
        $this->browse(function (Browser $browser) {
            $browser->press('Order')->assertPathIs(route('thanks')); // want "warning: `assertPathIs` looks once, right after `press`.*waitForLocation"
            $browser->click('@more');
            $browser->assertSee('Rye'); // want "note: .*waitForText"
            $this->pay($browser);
            $browser->assertRouteIs('paid'); // want "warning: .*after `pay`"
            $browser->press('Order')->waitForText('Thanks')->assertSee('Rye');
            $browser->press('Order')->settle()->assertSee('Rye');
            $browser->waitForUpdate()->click('@more')->assertSee('Rye');
            $browser->waitForReload(fn (Browser $page) => $page->press('Order'))->assertPathIs('/thanks');
            $browser->visit('/flour')->assertSee('Rye')->type('sacks', '2')->assertInputValue('sacks', '2');
        });
    }

    private function pay(Browser $browser): void
    {
        $browser->type('card', '4242')->press('Pay');
    }
}
