extends GutTest


func test_winds() -> void:
	assert_true(Reel.wind())


func test_winds() -> void: # want "cannot load the file"
	assert_true(Reel.wind(2))


func test_winds(turns = use_parameters([3, 4])) -> void: # want "line 4"
	assert_true(Reel.wind(turns))
