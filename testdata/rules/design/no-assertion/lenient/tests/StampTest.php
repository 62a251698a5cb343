<?php

class StampTest extends PHPUnit\Framework\TestCase
{
    public function testStamping(): void // want "note: "
    {
        Stamp::press();
    }

    public function testInAnotherFile(): void
    {
        require __DIR__ . '/steps.php';
    }
}
