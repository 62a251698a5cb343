<?php

use Mill\Measure;
use Mill\Weight;

final class WeightTest extends PHPUnit\Framework\TestCase
{
    protected function tearDown(): void
    {
        Weight::$places = null;
    }

    public function testPounds(): void
    {
        Weight::useUnit('lb'); // want "warning: `Weight::useUnit` changes"
        Measure::roundTo(2);
        Weight::show('sack');
        $this->assertSame('2 lb', Weight::label());
    }
}
