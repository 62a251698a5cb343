<?php

final class RaffleTest extends Illuminate\Foundation\Testing\TestCase
{
    public function testWorksOutWhatItExpects(): void
    {
        $prize = Prize::factory()->create(['worth' => rand(5, 50)]); // want "^note"
        $this->assertMoney($prize->worth * 2, Raffle::pot());
    }

    public function testExpectsAFixedSum(): void
    {
        $this->assertMoney(Raffle::pot(rand(5, 50)), 20); // want "^warning"
    }

    public function testCountsWhatItMade(): void
    {
        $tickets = rand(2, 6);
        Ticket::factory($tickets)->create();
        $this->getJson('/tickets')->assertJsonCount($tickets, 'data');
        $this->assertDatabaseCount('tickets', $tickets);
    }

    public function testLooksForAnUnknownTicket(): void
    {
        $this->assertFalse(Raffle::knows(random_int(100000, 999999)));
    }

    public function testTwoLoopsShareAName(): void
    {
        foreach (range(1, 20) as $round) {
            $stub = Raffle::stub(mt_rand(1, 9)); // want "^note"
            $this->assertSame(4, strlen($stub));
        }
        foreach (['a', 'b'] as $letter) {
            $stub = Raffle::stub($letter);
            $this->assertSame(5, strlen($stub));
        }
    }
}
