<?php

namespace Spec;

use Illuminate\Support\Sleep;
use Mill\{Mill, Stone};
use Spec\Support\Pauses as Waits;

use function usleep as nap;

final class MillTest extends \PHPUnit\Framework\TestCase
{
    use Waits;

    private const GRINDING = 2;

    public function testGrinds(): void
    {
        SLEEP(self::GRINDING); // want "warning: `SLEEP` waits a fixed 2s"
        nap(1_500); // want "1.5ms"
        time_nanosleep(0, 5000000); // want "5ms"
        Sleep::for(3)->minutes(); // want "3m0s.*Sleep::fake"
        $this->letFlourSettle(); // want "letFlourSettle` waits a fixed 250ms"
        static::letFlourSettle(40); // want "40ms"
        $this->assertTrue(Mill::done());
    }

    /** @test */
    public function only_looks_like_waiting(): void
    {
        sleep(0);
        $this->untilStill(fn () => Mill::done());
        Mill::onTurn(function () { sleep(1); });
        Mill::pauseWith(sleep(...));
        (new Stone())->sleep(5);
        do {
            usleep(500);
        } while (!Mill::done());
        foreach (range(1, 9) as $try) {
            if (Mill::done()) {
                break;
            }
            sleep(1);
        }
        Sleep::fake();
        Sleep::sleep(9);
        $this->assertTrue(Mill::done());
    }

    private function testIsNoTestBecauseItIsPrivate(): void
    {
        sleep(1);
    }
}
