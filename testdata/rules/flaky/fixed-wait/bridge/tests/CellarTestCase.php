<?php

abstract class CellarTestCase extends PHPUnit\Framework\TestCase
{
    public function testGoesOff(): void
    {
        $milk = Cellar::keep('milk', 2);
        sleep(3); // want "fixed 3s"
        $this->assertTrue($milk->isOff());
    }
}
