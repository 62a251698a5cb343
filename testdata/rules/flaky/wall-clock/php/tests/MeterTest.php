<?php

use Carbon\Carbon;

class MeterTest extends PHPUnit\Framework\TestCase
{
    private function frozen(callable $steps): void
    {
        Carbon::setTestNow('2024-01-01');
        $steps();
        Carbon::setTestNow();
    }

    public function testReadsInsideAndAfterAFreeze(): void
    {
        $this->frozen(function () {
            $this->assertEquals(Carbon::now(), Meter::read()->at);
        });
        $this->assertEquals(Carbon::now(), Meter::read()->at); // want "warning: .*expected value"
    }

    public function testRelativeDates(): void
    {
        $this->assertEquals(new DateTime('+20 minutes'), Meter::due()); // want "warning: .*expected value.*a reading before"
        $this->assertEquals(new DateTime('next monday'), Meter::due()); // want "note: .*midnight"
        $this->assertEquals(new DateTime('first day of May 2020'), Meter::due());
        $this->assertSame(30, Carbon::now()->diffInDays(Meter::due())); // want "note: .*must be exact"
    }

    public function testDifferences(): void
    {
        $before = time();
        $reading = Meter::read();
        $this->assertLessThan(2, $before - $reading->at);
        $this->assertLessThan(2, abs($reading->at - time())); // want "warning: .*budget"
        $this->assertLessThan(3600, $reading->until - time());
    }

    public function testChangedDates(): void
    {
        $stamp = new DateTime();
        $stamp->setTimestamp(86400);
        $this->assertEquals($stamp, Meter::installed());
        $due = new DateTime(); // want "note: .*midnight"
        $due->modify('next tuesday');
        $this->assertEquals($due, Meter::due());
    }

    public function testLowerBounds(): void
    {
        $early = time() - 1;
        $reading = Meter::read();
        $this->assertGreaterThan($early, $reading->at);
        $this->assertGreaterThan(time() - 1, $reading->at); // want "warning: .*within a second"
    }

    public function testMargins(): void
    {
        $this->assertTrue(Meter::accepts(['until' => time() + 1])); // want "margin of 1s"
        $this->assertTrue(Meter::accepts(['updated_at' => time() + 1]));
    }

    public function testBrackets(): void
    {
        $least = microtime(true) - STARTED;
        $uptime = Meter::uptime();
        $this->assertGreaterThan($least, $uptime);
    }
}
