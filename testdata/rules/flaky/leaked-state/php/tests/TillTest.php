<?php

use Carbon\Carbon;
use Shop\{Money, Tax};

final class TillTest extends PHPUnit\Framework\TestCase
{
    protected function setUp(): void
    {
        Tax::flushState();
    }

    #[PHPUnit\Framework\Attributes\After]
    protected function forgetRegion(): void
    {
        unset($_ENV['REGION']);
    }

    public function testLeaks(): void
    {
        ini_set('precision', '5'); // want "warning: `ini_set` changes global state.*tearDown"
        $_SERVER['HTTP_HOST'] = 'shop.test'; // want "_SERVER"
        Money::$currency = 'CHF'; // want "currency"
        Carbon::setTestNow('2031-01-01'); // want "setTestNow\(\)` in `tearDown"
        $this->assertSame('1 CHF', Till::total());
    }

    public function testPutsBack(): void
    {
        $_ENV['REGION'] = 'CH';
        Tax::$rate = 8;
        DrawerStub::$opened = false;
        $_SERVER['drawer_opened'] = false;
        $zone = date_default_timezone_get();
        date_default_timezone_set('Europe/Zurich');
        set_error_handler(fn () => true);
        $copy = $_SERVER;
        $copy['HTTPS'] = 'on';
        $this->assertSame('1 CHF', Till::total());
        restore_error_handler();
        date_default_timezone_set($zone);
    }

    /** @runInSeparateProcess */
    public function testAlone(): void
    {
        putenv('TILL=2');
        $this->assertSame(2, Till::number());
    }
}

final class FrameworkTillTest extends Illuminate\Foundation\Testing\TestCase
{
    public function testIsThawedByTheFramework(): void
    {
        Carbon::setTestNow('2031-01-01');
        $this->assertSame(2031, Till::year());
    }
}
