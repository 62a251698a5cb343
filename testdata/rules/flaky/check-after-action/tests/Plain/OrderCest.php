<?php

final class OrderCest
{
    public function orders(AcceptanceTester $I): void
    {
        $I->click('Order');
        $I->seeInCurrentUrl('/thanks');
        $I->click('More');
        $I->waitForText('Rye');
        $I->see('Oats');
    }
}
