<?php

final class ForkTest extends PHPUnit\Framework\TestCase
{
    public function testHearsItsChild(): void
    {
        if ($child = pcntl_fork()) {
            $this->assertSame('open', Gate::listen());
        } else {
            Gate::announce('open');
            exit(0);
        }
    }
}
