<?php

final class CounterTest extends Illuminate\Foundation\Testing\TestCase
{
    public function testHandsOverAParcel(): void
    {
        $this->actingAs(Clerk::first())->collect('P1');
    }

    public function testListsParcels(): void // want "checks nothing"
    {
        $this->actingAs(Clerk::first())->withToken('t')->get('/parcels');
    }

    /** @expectedDeprecated weigh_parcel */
    public function testIsOutOfDate(): void
    {
        weigh_parcel('P1');
    }

    /** @dataProvider checks */
    public function testRunsItsCheck(Closure $check): void
    {
        call_user_func($check);
    }
}
