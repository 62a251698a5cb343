extends GdUnitTestSuite

func test_itself() -> void:
	var sum := Sum.of(1, 2)
	assert_int(sum).is_equal(sum) # want "compares a value with itself"
	assert_int(sum).is_not_equal(sum + 1)
	assert_bool(false).is_false() # want "constant"
