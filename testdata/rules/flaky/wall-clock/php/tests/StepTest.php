<?php

final class StepTest extends Framework\ConsoleTestCase
{
    public function testPassesADateOn(): void
    {
        $this->command('purge --before=' . date('Y-m-d'));
        $this->seeInOutput(date('Y-m-d H:i')); // want "looks for"
    }

    public function testAllowsASpanThatCannotBeSeen(): void
    {
        $this->assertGreaterThan(time() - ONE_MINUTE, Session::open()->startedAt);
    }

    public function testCountsInStepsThatCannotBeSeen(): void
    {
        $this->assertTrue(Code::accepts(Code::at(floor(time() / Code::STEP) + 1)));
    }

    public function testExpectsTheStartOfADay(): void
    {
        $this->assertSame(now()->startOfDay()->format('Y-m-d H:i:s'), Shift::start()); // want "note: .*midnight"
    }

    public function testExpectsWhatAHelperWrote(): void
    {
        $stamp = $this->touchLedger();
        $this->assertSame($stamp, Ledger::modified());
    }

    public function testOnlyWantsALaterTime(): void
    {
        Ledger::add('tea');
        $this->travelTo(now()->addSecond()); // want "note: .*jump"
        $this->assertSame('milk', Ledger::add('milk')->latest());
    }

    private function touchLedger(): int
    {
        $stamp = time() + 60;
        touch(Ledger::path(), $stamp);
        return $stamp;
    }
}
