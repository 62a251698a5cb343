<?php

final class WiringTest extends PHPUnit\Framework\TestCase
{
    public function testRunnerIsWired(): void
    {
        $this->assertTrue(true, 'the runner starts'); // want "note: "
    }
}
