<?php

class LedgerTest extends PHPUnit\Framework\TestCase
{
    public function testLists(): void
    {
        $this->assertSame(['a', 'b'], $this->db->query('SELECT name FROM entry')->fetchAll()); // want "note: .*ORDER BY"
        $this->assertSame(['a', 'b'], $this->db->query('SELECT name FROM entry ORDER BY name')->fetchAll());
    }
}
