<?php

use Cake\I18n\FrozenTime;
use Carbon\Carbon;
use Symfony\Component\Clock\NativeClock;

use function Symfony\Component\Clock\now as clock;

final class TideTest extends PHPUnit\Framework\TestCase
{
    public function testPartsThatDoNotMove(): void
    {
        $now = Carbon::now();
        $this->assertSame(Tide::zone(), $now->tzName);
        $this->assertEquals(Tide::zone(), (new DateTime())->getTimezone());
        $this->assertSame(Tide::offset(), date('P'));
        $this->assertEquals(Tide::next(), Carbon::now()->timezone('UTC')); // want "expected value"
    }

    public function testDatesThatAreSet(): void
    {
        $this->assertEquals(Tide::first(), (new DateTime())->setTimezone(Tide::zone())->setDate(2031, 3, 4)->setTime(5, 6));
        $this->assertEquals(Tide::first(), now()->setDateTime(2031, 3, 4, 5, 6));
        $this->assertEquals(Tide::first(), clock('2031-03-04'));
        $this->assertEquals(Tide::next(), clock('+6 hours')); // want "expected value"
    }

    public function testOtherClocks(): void
    {
        $this->assertEquals(Tide::next(), FrozenTime::now()); // want "expected value"
        $this->assertEquals(Tide::next(), (new NativeClock())->now()); // want "expected value"
    }

    public function testNamedArguments(): void
    {
        $start = microtime(true);
        Tide::turn();
        $this->assertGreaterThan(actual: microtime(true) - $start, minimum: 0.2);
        $this->assertLessThan(message: 'slow', actual: microtime(true) - $start, maximum: 0.4); // want "budget"
    }

    public function testTheOldWayToGiveATolerance(): void
    {
        $this->assertEquals(time(), Tide::stamp(), '', 30);
        $this->assertEquals(time(), Tide::stamp(), 'exact'); // want "expected value"
    }

    public function testTolerances(): void
    {
        $this->assertLessThan(60, abs(time() - Tide::stamp()));
        $this->assertLessThan(60, now()->diffInSeconds(Tide::next()));
        $this->assertLessThan(1, abs(time() - Tide::stamp())); // want "budget"
    }

    public function testOnAMockedFunction(): void
    {
        $this->getFunctionMock(__NAMESPACE__, 'time')->expects($this->any())->willReturn(7);
        $this->assertSame(time(), Tide::stamp());
    }
}
