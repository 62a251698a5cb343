extends GutTest

var slot
var hero

func before_each() -> void:
	hero = Hero.new()

func test_saves() -> void:
	slot = Save.write(hero) # want "changes `slot`"
	hero = null

func test_loads() -> void:
	assert_eq(Save.read(self.slot), hero)
