<?php

final class GateTest extends PHPUnit\Framework\TestCase
{
    public function testMayMissTheError(): void
    {
        try {
            Gate::open('wrong');
        } catch (Denied $e) {
            $this->assertSame(403, $e->getCode()); // want "expectException"
        }
    }

    public function testCannotMissIt(): void
    {
        try {
            Gate::open('wrong');
            $this->fail('it opened');
        } catch (Denied $e) {
            $this->assertSame(403, $e->getCode());
        }
    }

    public function testMayMissTheBranch(): void
    {
        $gate = Gate::open('right');
        if ($gate->isOpen()):
            $this->assertSame(1, $gate->visitors); // want "condition is false"
        endif;
    }

    public function testEveryBranch(): void
    {
        $gate = Gate::open('right');
        if ($gate->isOpen()) {
            $this->assertSame(1, $gate->visitors);
        } elseif ($gate->isLocked()) {
            $this->assertSame(0, $gate->visitors);
        } else {
            $this->fail('ajar');
        }
    }
}
