<?php

final class JumpTest extends PHPUnit\Framework\TestCase
{
    public function testGoesBackUntilDone(): void
    {
        again:
        sleep(1);
        if (!Mill::done()) {
            goto again;
        }
        sleep(2); // want "2s"
        $this->assertSame(3, Mill::sacks());
    }

    public function testGoesForward(): void
    {
        if (Mill::done()) {
            goto finish;
        }
        Mill::start();
        finish:
        sleep(1); // want "1s"
        $this->assertSame(3, Mill::sacks());
    }

    public function testSetsTwoStampsApart(): void
    {
        Mill::fill();
        usleep(2000); // want "note: .*2ms"
        $this->assertSame(2, Mill::fill()->number);
    }
}
