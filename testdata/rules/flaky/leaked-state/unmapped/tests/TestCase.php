<?php

namespace Shop;

class TestCase extends \PHPUnit\Framework\TestCase
{
    protected function tearDown(): void
    {
        restore_error_handler();
    }
}
