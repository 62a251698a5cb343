<?php

trait ChecksHosts
{
    public function testIsTidiedByItsClass(): void
    {
        $_SERVER['HTTP_HOST'] = 'shop.test';
        $this->assertSame('shop.test', Site::host());
    }
}

final class DefaultsTest extends PHPUnit\Framework\TestCase
{
    public function testFillsAndEmpties(): void
    {
        Site::$cache = [];
        if (!isset($_SERVER['SERVER_NAME'])) {
            $_SERVER['SERVER_NAME'] = 'shop.test'; // want "note: "
        }
        $this->assertSame('shop.test', Site::name());
    }
}
