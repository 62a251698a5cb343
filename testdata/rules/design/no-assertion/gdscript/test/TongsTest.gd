extends GdUnitTestSuite


func test_grip_is_firm() -> void: # want "warning: "
	assert_int(Tongs.grip())
