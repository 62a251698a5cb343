<?php

final class CalendarTest extends PHPUnit\Framework\TestCase
{
    public function testReports(): void
    {
        Report::from(now()->subMonth()->startOfMonth()); // want "warning: .*from the 29th on.*NoOverflow"
        Report::from(date('Y-m', strtotime('-1 month'))); // want "warning: .*from the 29th on"
        Report::from(now()->startOfMonth()->subMonth()->format('Y-m'));
        Report::from(now()->subMonthNoOverflow()->startOfMonth());
        Report::from(date('Y-m', strtotime('first day of last month')));
        Report::from(now()->addMonth());
    }

    public function testCountsToday(): void
    {
        Sale::at(now()->subHours(2)); // want "note: .*same hour or day"
        $this->assertSame(1, Sale::countOn(now()->toDateString()));
    }
}
