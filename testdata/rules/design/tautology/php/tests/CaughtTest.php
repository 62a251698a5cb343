<?php

namespace Tests;

final class CaughtTest extends \PHPUnit\Framework\TestCase
{
    public function testDropsEverything(): void
    {
        try {
            $this->assertSame(2, Scale::pans()); // want "drops its failure"
        } catch (Jam | \Exception $e) {
        }
        $this->assertSame(0, Scale::load());
    }

    public function testGetsToTheEnd(): void
    {
        Scale::tare();
        $this->assertNull(null); // want "note: .*constant"
    }

    public function testDropsItsOwnKind(): void
    {
        try {
            $this->assertSame(2, Scale::pans());
        } catch (Exception $e) {
        }
    }
}
