extends GutTest


func test_winds() -> void:
	assert_true(Reel.wind())


func test_winds() -> void: # want "cannot load the file"
	assert_true(Reel.wind(2))
