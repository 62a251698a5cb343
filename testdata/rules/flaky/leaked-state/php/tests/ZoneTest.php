<?php

class ZoneTest extends PHPUnit\Framework\TestCase
{
    public function testGoesBackBeforeChecking(): void
    {
        date_default_timezone_set('Asia/Tokyo');
        $hour = Zone::hour();
        date_default_timezone_set('UTC');
        $this->assertSame(9, $hour);
    }

    public function testHandlesOneWarning(): void
    {
        set_error_handler(function () {
            restore_error_handler();
        });
        $this->assertNull(Zone::named('Nowhere'));
    }

    public function testAsksForTheDefault(): void
    {
        mb_internal_encoding('UTF-8'); // want "note: "
        putenv('HOME'); // want "warning: "
        $this->assertSame('Tōkyō', Zone::city());
    }
}
