extends GutTest

const Lock = preload("../lock.gd")

func test_opens_after_payment() -> void:
	var lock := Lock.new()
	lock.pay()
	await get_tree().create_timer(2.0).timeout
	assert_true(lock.is_open)
