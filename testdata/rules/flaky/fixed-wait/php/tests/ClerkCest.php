<?php

class ClerkCest
{
    public function opensTheTill(\Step\Clerk $I): void
    {
        $I->wait(2); // want "2s"
        $I->see('Open');
    }
}
