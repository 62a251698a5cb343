<?php

namespace Shop;

final class OrderTest extends \PHPUnit\Framework\TestCase
{
    public function testIsStamped(): void
    {
        $this->assertSame(time(), Order::make()->stamp); // want "expected value"
    }
}
