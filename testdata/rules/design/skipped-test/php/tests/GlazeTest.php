<?php

namespace Tests;

use PHPUnit\Framework\TestCase;

final class GlazeTest extends TestCase
{
    public function testShines(): void
    {
        $this->markTestIncomplete('cracks'); // want "never runs"
        $this->assertTrue(glaze()->shines());
    }

    public function testDries(): void
    {
        $this->markTestIncomplete();
    }
}
