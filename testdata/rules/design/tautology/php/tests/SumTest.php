<?php

final class SumTest extends PHPUnit\Framework\TestCase
{
    public function testItself(): void
    {
        $sum = Sum::of(1, 2);
        self::assertSame($sum->total, $sum->total); // want "compares a value with itself"
        self::assertSame($this->app['sum'], $this->app['sum']);
        self::assertSame((string) $sum, (string) $sum);
        expect($sum)->total->toBe($sum);
    }

    public function testNothing(): void
    {
        $this->assertTrue(true); // want "warning: .*constant"
    }

    public function testGettingToTheEnd(): void
    {
        Sum::of();
        $this->assertTrue(true); // want "note: .*constant"
    }
}
