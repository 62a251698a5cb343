extends GdUnitTestSuite

func test_fires(do_skip := true, skip_reason := "too hot") -> void: # want "never runs"
	assert_bool(Kiln.fire()).is_true()

func test_glazes(do_skip := not Kiln.has_glaze()) -> void:
	assert_bool(Kiln.glaze()).is_true()
