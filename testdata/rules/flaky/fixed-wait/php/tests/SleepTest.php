<?php

use Illuminate\Support\Sleep;

class SleepTest extends PHPUnit\Framework\TestCase
{
    public function testSleeps(): void
    {
        Sleep::sleep(1); // want "note: "
        usleep(1); // want "note: "
        React\Async\delay(0.5); // want "warning: .*500ms"
        $this->getSession()->wait(200); // want "warning: .*200ms"
        $this->getSession()->wait(200, 'window.ready');
        $this->assertTrue(rested());
    }

    public function testWaitsInsideAMacro(): void
    {
        $this->page->waitForUpdate(function (Laravel\Dusk\Browser $browser) {
            $browser->pause(100); // want "warning: "
        });
    }

    public function testForks(): void
    {
        if (pcntl_fork() === 0) {
            sleep(1); // want "note: "
            exit();
        }
        $this->assertTrue(rested());
    }

    public function testSleepsAgain(): void
    {
        self::testSleeps(); // want "note: "
    }
}
