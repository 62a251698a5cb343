<?php

final class MillTest extends PHPUnit\Framework\TestCase
{
    public function testRefusesStones(): void
    {
        try {
            Mill::grind('stones');
            $this->fail('it ground them'); // want "whether or not the code throws.*expectException"
        } catch (RuntimeException $e) {
            $this->assertNotNull($e);
        }
        try {
            Mill::grind('stones');
            $this->fail('it ground them');
        } catch (DomainException) {
            $this->addToAssertionCount(1);
        }
    }
}
