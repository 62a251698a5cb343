<?php

final class EmptyTest extends PHPUnit\Framework\TestCase
{
    public function testIsInputForAnotherTest(): void {}
}
