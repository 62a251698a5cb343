<?php

final class HopperTest extends PHPUnit\Framework\TestCase
{
    public function testHasAProgramSleep(): void
    {
        $hopper = Hopper::start();
        exec('sleep 3'); // want "warning: .*3s"
        $this->assertSame('full', $hopper->state());
    }

    public function testSpins(): void
    {
        $hopper = Hopper::start();
        $start = microtime(true);
        while (microtime(true) - $start < 0.25) { // want "note: .*250ms to let time pass"
        }
        $this->assertSame('full', $hopper->state());
    }

    public function testFindsItGone(): void
    {
        $hopper = Hopper::start();
        sleep(3); // want "note: "
        $this->assertFalse($hopper->holds('rye'));
    }
}
