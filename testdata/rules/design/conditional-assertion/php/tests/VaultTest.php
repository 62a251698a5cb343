<?php

namespace Tests;

use PHPUnit\Framework\TestCase;

final class VaultTest extends TestCase
{
    private Vault $vault;

    protected function setUp(): void
    {
        $this->vault = new Vault();
    }

    public function testHoldsGold(): void
    {
        if ($this->vault->isOpen()) {
            $this->assertSame(3, $this->vault->bars()); // want "warning: "
        }
    }

    public function testHasNoSecondKey(): void
    {
        $key = $this->vault->spareKey();
        // Some vaults come without one.
        if ($key) {
            $this->assertFalse($key->fits()); // want "warning: "
        }
    }

    public function testStaysShut(): void
    {
        try {
            $this->vault->force();
        } catch (Alarm $alarm) {
            $this->assertTrue($alarm->loud); // want "note: "
        }
        $this->assertFalse($this->vault->isOpen());
    }
}
