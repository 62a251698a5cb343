<?php

final class StrictTest extends PHPUnit\Framework\TestCase
{
    public function testOnlyTrueIsTrue(): void
    {
        $this->assertSame(2, Scale::pans());
        $this->assertSame(0, Scale::load());
        $this->assertSame(1, 1.0);
        $this->assertTrue('the scale should have tipped');
        $this->assertNotFalse('level'); // want "constant"
    }
}
