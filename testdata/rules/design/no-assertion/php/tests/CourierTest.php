<?php

use Illuminate\Support\Facades\Http;

final class CourierTest extends PHPUnit\Framework\TestCase
{
    public function testVisitsEachDoor(): void
    {
        Courier::round([$this, 'doorIsShut']);
    }

    public function testVisitsEachGate(): void
    {
        array_map($this->doorIsShut(...), Courier::gates());
    }

    public function testUsesAnotherLibrary(): void
    {
        Webmozart\Assert\Assert::eq(Courier::stops(), 4);
    }

    public function testCountsOnAStub(): void
    {
        Courier::round(Codeception\Stub::make(Door::class, ['knock' => Codeception\Stub\Expected::once()], $this));
    }

    public function testCallsAhead(): void // want "checks nothing"
    {
        Http::fake();
        Courier::round([Door::class, 'knock']);
    }

    public function doorIsShut(Door $door): void
    {
        $this->assertFalse($door->isOpen());
    }
}
