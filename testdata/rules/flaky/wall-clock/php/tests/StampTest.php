<?php

use Symfony\Component\Clock\DatePoint;

final class StampTest extends PHPUnit\Framework\TestCase
{
    public function testOnAMockClock(): void
    {
        self::mockTime('2031-03-04');
        self::assertEquals(new DatePoint(), Stamp::make()->at);
    }

    public function testOnTheRealClock(): void
    {
        self::assertEquals(new DatePoint(), Stamp::make()->at); // want "expected value"
    }
}
