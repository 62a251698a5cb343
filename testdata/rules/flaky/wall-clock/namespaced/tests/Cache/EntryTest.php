<?php

namespace Shop\Cache;

final class EntryTest extends \PHPUnit\Framework\TestCase
{
    public function testIsStamped(): void
    {
        $this->assertSame(time(), Entry::make()->stamp);
    }
}
