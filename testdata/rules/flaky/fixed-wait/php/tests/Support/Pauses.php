<?php

namespace Spec\Support;

trait Pauses
{
    protected function letFlourSettle(int $millis = 250): void
    {
        usleep($millis * 1000);
    }

    protected function untilStill(callable $isStill): void
    {
        while (!$isStill()) {
            usleep(1000);
        }
    }
}
