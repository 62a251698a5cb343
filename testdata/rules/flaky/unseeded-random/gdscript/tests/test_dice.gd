extends GutTest

func before_each():
	seed(5)

func test_after_a_new_seed():
	randomize()
	assert_true(Dice.wins(randi())) # want "randi"

func test_one_of_two_generators_has_a_seed():
	var fair := RandomNumberGenerator.new()
	var wild := RandomNumberGenerator.new()
	fair.seed = 3
	assert_true(Dice.wins(fair.randi()))
	assert_true(Dice.wins(wild.randi())) # want "wild.randi"
