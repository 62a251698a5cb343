<?php

final class PressTest extends PHPUnit\Framework\TestCase
{
    public function testTimesTwoSteps(): void
    {
        $start = microtime(true);
        Press::warm();
        $this->assertLessThan(0.2, microtime(true) - $start); // want "warning: .*budget"
        $again = microtime(true);
        Press::stamp();
        $this->assertLessThan(0.2, microtime(true) - $again); // want "note: .*budget"
    }

    public function testGuardsAgainstAHang(): void
    {
        $start = microtime(true);
        Press::warm();
        $this->assertLessThan(2, microtime(true) - $start); // want "note: .*budget"
    }

    public function testStampsTheMinute(): void
    {
        $this->assertSame(date('H:i'), Press::stamp()); // want "note: .*expected value"
    }
}
