extends GutTest


func after_each() -> void:
	Score.reset()


func test_buys() -> void:
	Purse.coins = 50 # want "note: "
	Score.points = 3
	assert_true(Stall.sells())
