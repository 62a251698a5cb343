<?php

final class AlarmTest extends Illuminate\Foundation\Testing\TestCase
{
    public function testResponses(): void
    {
        $response = $this->get('/alarm');
        $response->assertViewHas('set_at', now()); // want "expected value"
        $response->assertJson(fn ($json) => $json->has('id')->where('set_at', now()->toJSON())); // want "expected value"
        $response->assertSee(now()->subDays(3)->diffForHumans());
        $this->assertCount(1, Alarm::query()->tap(fn ($query) => $query->where('set_at', now()))->get());
    }

    public function testFakes(): void
    {
        Alarm::snooze();
        Queue::assertPushed(Ring::class, fn ($job) => $job->delay == now()->addMinutes(9)); // want "expected value"
        Queue::assertPushed(Ring::class, fn ($job) => $job->delay > now());
        Queue::assertNotPushed(Ring::class, fn ($job) => $job->delay == now());
    }

    public function testMocks(): void
    {
        $bell = Mockery::mock(Bell::class);
        $bell->expects()->ring(time()); // want "expected value"
        $log = $this->prophesize(Log::class);
        $log->write(time())->shouldBeCalled(); // want "expected value"
        Alarm::fire($bell, $log->reveal());
    }
}
