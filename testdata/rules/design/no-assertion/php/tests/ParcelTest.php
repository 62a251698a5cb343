<?php

use PHPUnit\Framework\Attributes\Test as Check;

final class ParcelTest extends PHPUnit\Framework\TestCase
{
    #[Check]
    // A comment between the two changes nothing.
    public function isSealed(): void // want "checks nothing"
    {
        $this->createMock(Scale::class)->method('weigh')->willReturn(3);
        $this->post('/parcels', ['parcel' => parcel()]);
    }

    public function testThroughAFunction(): void
    {
        weighs(3, parcel());
    }

    public function testThroughAMock(): void
    {
        Mockery::mock(Scale::class)->shouldReceive('weigh')->once();
    }

    public function testThroughAStub(): void
    {
        Post::send(new PickyCourier());
    }

    public function testThroughAnUnseenHelper(): void
    {
        $this->hasLabel(parcel());
    }

    /** @dataProvider cases */
    public function testThroughItsCase(callable $check): void
    {
        $check(parcel());
    }

    /**
     * @expectedException LogicException
     */
    public function testThroughAnAnnotation(): void
    {
        parcel()->open();
    }

    public function testThroughAGuard(): void
    {
        parcel()->sealed or $this->fail('open');
    }
}

class PickyCourier extends Courier
{
    public function testRoute($parcel): void
    {
        PHPUnit\Framework\Assert::assertNotNull($parcel);
    }
}
