<?php

abstract class PantryTestCase extends PHPUnit\Framework\TestCase
{
    public function testGoesOff(): void
    {
        $milk = Pantry::keep('milk', 2);
        sleep(3);
        $this->assertTrue($milk->isOff());
    }
}
