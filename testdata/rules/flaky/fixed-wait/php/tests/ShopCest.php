<?php

namespace Spec;

use Spec\Support\AcceptanceTester;

class ShopCest
{
    public function buysFlour(AcceptanceTester $I): void
    {
        $I->click('Buy');
        $I->wait(2); // want "2s.*waitForText"
        $I->waitForText('Thanks', 5);
    }
}
