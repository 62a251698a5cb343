<?php

use Faker\Factory;
use Illuminate\Support\Str;
use Random\{Engine\Mt19937, Randomizer};

final class DiceTest extends PHPUnit\Framework\TestCase
{
    public function testDraws(): void
    {
        $this->assertTrue(Dice::wins(rand(1, 6))); // want "warning: `rand` is not seeded.*mt_srand"
        $this->assertTrue(Dice::wins(Factory::create()->numberBetween(1, 6))); // want "faker->seed"
        $this->assertTrue(Dice::wins(new Randomizer()->getInt(1, 6))); // want "Mt19937"
        $faces = [1, 2, 3];
        shuffle($faces); // want "shuffle"
        $this->assertSame(1, Dice::first($faces));
    }

    public function testSeeded(): void
    {
        Factory::create()->seed(3);
        $this->assertTrue(Dice::wins(mt_rand(1, 6)));
        $this->assertTrue(Dice::wins(new Randomizer(new Mt19937(3))->getInt(1, 6)));
        $this->assertTrue(Dice::wins(random_int(1, 6))); // want "cannot be seeded"
    }

    public function testNames(): void
    {
        $id = rand();
        $secret = Str::random(32);
        $rival = Player::factory()->create(); // want "a name that the test gives"
        $this->assertSame(0, Table::open($id, fake()->city(), 'table-' . rand())->players());
        $this->get('/table')->assertDontSee($secret)->assertDontSee($rival->first_name);
    }
}
