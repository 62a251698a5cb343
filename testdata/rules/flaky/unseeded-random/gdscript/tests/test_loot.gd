extends Node

var dice := RandomNumberGenerator.new()

func test_draws() -> void:
	assert(Loot.is_rare(randi() % 10)) # want "warning: `randi` is not seeded"
	assert(Loot.is_rare(dice.randf())) # want "generator's `seed`"
	var bag := [1, 2, 3]
	bag.shuffle() # want "shuffle"
	assert(Loot.first(bag) == 1)

func test_seeded() -> void:
	seed(5)
	dice.seed = 5
	assert(Loot.is_rare(randf() + dice.randf()))

func test_seeded_from_the_clock() -> void:
	seed(Time.get_ticks_usec())
	assert(Loot.is_rare(randf())) # want "randf"

func test_own_deck() -> void:
	var deck := Deck.new("deck_%d" % randi())
	deck.shuffle()
	assert(deck.count() == 52)
