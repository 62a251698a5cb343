<?php

class AppZoneTest extends PHPUnit\Framework\TestCase
{
    protected function setUp(): void
    {
        new App(['timeZone' => 'UTC']);
    }

    public function testTokyo(): void
    {
        date_default_timezone_set('Asia/Tokyo'); // want "note: "
        $this->assertSame(9, Zone::hour());
    }
}
