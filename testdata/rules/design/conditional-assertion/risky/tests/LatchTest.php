<?php

final class LatchTest extends PHPUnit\Framework\TestCase
{
    public function testIsRiskyIfNothingIsThrown(): void
    {
        try {
            Latch::force();
        } catch (Jammed $jam) {
            $this->assertSame('rust', $jam->cause());
        }
    }

    public function testHasAssertedAlready(): void
    {
        $this->assertTrue(Latch::isShut());
        try {
            Latch::force();
        } catch (Jammed $jam) {
            $this->assertSame('rust', $jam->cause()); // want "only if the code fails"
        }
    }
}
