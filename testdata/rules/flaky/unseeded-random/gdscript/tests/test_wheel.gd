extends GutTest


func test_two_generators() -> void:
	var steady := RandomNumberGenerator.new()
	var wild := RandomNumberGenerator.new()
	steady.seed = 2
	wild.seed = 2
	wild.randomize()
	assert_true(Wheel.stops_at(steady.randf()))
	assert_true(Wheel.stops_at(wild.randf())) # want "not seeded"


func test_a_method_of_the_game() -> void:
	assert_true(Wheel.stops_at(Wheel.new().pick_random()))
	assert_true(Wheel.stops_at(Wheel.SLOTS.pick_random())) # want "not seeded"
