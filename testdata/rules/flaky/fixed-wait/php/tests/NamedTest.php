<?php

final class NamedTest extends PHPUnit\Framework\TestCase
{
    public function testNamesAnArgument(): void
    {
        $this->rest(millis: 30); // want "a fixed 30ms"
        $this->assertTrue(Mill::done());
    }

    private function rest(string $why = '', int $millis = 5): void
    {
        usleep($millis * 1000);
    }
}
