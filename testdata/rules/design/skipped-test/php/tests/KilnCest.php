<?php

class KilnCest
{
    /** @skip */
    public function lights(FunctionalTester $I): void // want "never runs"
    {
        $I->see('lit');
    }
}
