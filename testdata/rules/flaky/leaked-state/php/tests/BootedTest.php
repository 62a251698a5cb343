<?php

class BootedTest extends Illuminate\Foundation\Testing\TestCase
{
    public function testReports(): void
    {
        set_exception_handler(null);
        date_default_timezone_set('Asia/Tokyo');
        setlocale(LC_ALL, 'de_DE'); // want "setlocale"
        $this->assertSame(1, Report::count());
    }
}
