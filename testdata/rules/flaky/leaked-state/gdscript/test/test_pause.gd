extends GutTest

func after_each() -> void:
	get_tree().paused = false

func test_leaks() -> void:
	Input.action_press("jump") # want "action_press.*after_each"
	TranslationServer.set_locale("fi") # want "set_locale"
	assert_true($Hero.jumps)

func test_puts_back() -> void:
	get_tree().paused = true
	var scale := Engine.time_scale
	Engine.time_scale = 3
	Input.action_press("run")
	assert_true($Hero.runs)
	Input.action_release("run")
	Engine.time_scale = scale

class TestWithoutTheScriptsHooks:
	extends GutTest

	func test_leaks() -> void:
		get_tree().paused = true # want "paused"
		assert_false($Hero.runs)
