<?php

use Carbon\CarbonImmutable as Clock;

final class LoanTest extends Tests\TestCase
{
    public function testReadings(): void
    {
        $this->assertSame(time() + 60, Loan::open()->due); // want "warning: `time` becomes an expected value"
        $this->assertEquals(new DateTimeImmutable('+1 hour'), Loan::open()->reminder); // want "warning: .*expected value"
        $this->assertSame(date('Y-m-d'), Loan::open()->day); // want "note: .*midnight"
        $this->assertTrue(Loan::open()->at->between(now()->subSecond(), $end)); // want "within a second of now"
    }

    public function testSpeed(): void
    {
        $start = hrtime(true);
        Loan::open();
        $this->assertLessThan(2_000_000, hrtime(true) - $start); // want "warning: .*elapsed time"
    }

    public function testFrozenTooLate(): void
    {
        $loan = Loan::open(15);
        Clock::setTestNow(Clock::now()->addMinutes(15)); // want "warning: .*acted on the real clock"
        $this->assertFalse($loan->overdue());
    }

    public function testFrozenLateButFarFromTheLimit(): void
    {
        $loan = Loan::open(15);
        $this->travelTo(now()->addMinutes(40)); // want "note: .*acted on the real clock"
        $this->assertTrue($loan->overdue());
    }

    public function testFrozenFirst(): void
    {
        Clock::setTestNow($now = Clock::now());
        $loan = Loan::open(15);
        Clock::setTestNow($now->addMinutes(15));
        $this->assertEquals(Clock::now(), $loan->due);
        $this->assertSame(time(), $loan->stamp); // want "`time`"
    }

    public function testGivenTimes(): void
    {
        $opened = now();
        $this->assertEquals($opened, Loan::openAt($opened)->at);
        $this->assertEquals(new DateTime('2031-05-06'), Loan::parse('6 May 2031'));
    }

    public function testJumpsFromAnEarlierReading(): void
    {
        $opened = now();
        $loan = Loan::open();
        $this->travelTo($opened->addDays(30));
        $this->assertTrue($loan->isDue());
    }

    public static function dueDates(): array
    {
        return [[strtotime('+2 days')]]; // want "note: .*data is collected"
    }

    #[PHPUnit\Framework\Attributes\DataProvider('dueDates')]
    public function testDue(int $due): void
    {
        $this->assertTrue(Loan::accepts($due));
    }
}

/** @group time-sensitive */
final class MockedLoanTest extends Tests\TestCase
{
    public function testStamp(): void
    {
        $this->assertSame(time(), Loan::open()->stamp);
    }
}
