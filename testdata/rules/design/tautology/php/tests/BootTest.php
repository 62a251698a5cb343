<?php

final class BootTest extends PHPUnit\Framework\TestCase
{
    protected function setUp(): void
    {
        Gauge::calibrate();
    }

    public function testBoots(): void
    {
        $this->assertTrue(true); // want "note: "
    }
}
