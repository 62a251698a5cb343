<?php

namespace Tests;

use PHPUnit\Framework\TestCase;

final class PermitTest extends TestCase
{
    public function testIsStamped(): void
    {
        $this->assertTrue(issue()->at->eq(now())); // want "warning: .*expected value"
        $this->assertTrue(issue()->at->isSameDay(now())); // want "note: .*midnight"
        $this->assertDatabaseHas('permits', ['at' => now()]); // want "expected value"
        $this->log->expects($this->once())->method('add')->with($this->equalTo(time())); // want "expected value"
    }

    public function testIsQuick(): void
    {
        $start = now();
        issue();
        $this->assertLessThan(50, $start->diffInMilliseconds(now())); // want "budget"
    }

    public function testLastsItsWholeTerm(): void
    {
        $permit = issue(minutes: 45);
        $this->travel(45)->minutes(); // want "warning: .*acted on the real clock"
        $this->assertTrue($permit->valid());
    }

    public function testRunsOut(): void
    {
        $permit = issue(minutes: 45);
        $this->travel(2)->hours();
        $this->assertFalse($permit->valid());
    }

    public function testNewestComesFirst(): void
    {
        issue(minutes: 1);
        $this->travel(1)->seconds();
        $this->assertTrue(issue()->isFirst());
    }
}
