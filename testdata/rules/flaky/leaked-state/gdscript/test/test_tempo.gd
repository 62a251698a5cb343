extends GutTest


func after_each() -> void:
	Engine.set("time_scale", 1.0)


func test_hurries() -> void:
	Engine.time_scale = 2.0
	Engine.set("max_fps", 10) # want "never put back"
	get_tree().set_pause(true) # want "never put back"
	assert_true(Band.hurries())
