extends GutTest

func test_passes():
	assert_true(true) # want "note: "

func test_fails():
	assert_eq(1, 2)
