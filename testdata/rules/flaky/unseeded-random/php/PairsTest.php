<?php

final class PairsTest extends PHPUnit\Framework\TestCase
{
    public function testMoves(): void
    {
        $from = fake()->city(); // want "warning: .*drawn twice"
        $mill = Mill::in($from)->moveTo(fake()->city());
        $this->assertNotSame($from, $mill->city);
    }

    public function testMovesToAnother(): void
    {
        $from = fake()->unique()->city();
        $mill = Mill::in($from)->moveTo(fake()->unique()->city());
        $this->assertNotSame($from, $mill->city);
    }

    public function testRekeys(): void
    {
        $key = fake()->uuid();
        $this->assertNotSame($key, Mill::rekey(fake()->uuid()));
    }

    public function testShowsAnyMill(): void
    {
        $mill = Mill::query()->orderByRaw('RAND()')->first(); // want "note: .*a record that the test picks"
        $this->assertStringContainsString("<b>{$mill->name}</b>", Page::all());
    }
}
