<?php

namespace Tests;

use PHPUnit\Framework\TestCase;

final class CoinTest extends TestCase
{
    public function testHeadsWins(): void
    {
        $this->assertTrue(wins($this->faker->boolean)); // want "warning: "
    }

    public function testPicksTwo(): void
    {
        $picked = \Illuminate\Support\Arr::random(['a', 'b', 'c'], 2);
        $this->assertCount(2, $picked);
    }
}
