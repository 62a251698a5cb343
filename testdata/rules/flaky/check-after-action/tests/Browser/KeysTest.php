<?php

use Laravel\Dusk\Browser;

final class KeysTest extends Laravel\Dusk\TestCase
{
    public function testSubmitsWithAKey(): void
    {
        $this->browse(function (Browser $browser) {
            $browser->keys('@search', 'rye')->assertPathIs('/');
            $browser->keys('@search', '{enter}')->assertPathIs('/found'); // want "right after `keys`"
        });
    }
}
