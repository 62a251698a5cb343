<?php

final class OrderCest
{
    public function orders(AcceptanceTester $I): void
    {
        $I->click('Order');
        $I->seeInCurrentUrl('/thanks'); // want "warning: `seeInCurrentUrl` looks once"
        $I->click('More');
        $I->waitForText('Rye');
        $I->see('Oats');
    }
}
