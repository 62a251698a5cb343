<?php

it('fires', fn () => expect(fire())->toBeTrue())->group('hot')->skip('too hot'); // want "never runs"

it('glazes', fn () => expect(glaze())->toBeTrue())->skip(fn () => !hasGlaze())->skipOnWindows();

final class KilnTest extends PHPUnit\Framework\TestCase
{
    public function testCools(): void
    {
        self::markTestSkipped('too slow'); // want "never runs"
    }

    public function testVents(): void
    {
        hasVent() || $this->markTestSkipped('no vent');
    }
}
