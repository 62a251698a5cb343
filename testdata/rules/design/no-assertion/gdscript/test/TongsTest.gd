extends GdUnitTestSuite


func test_grip_is_firm() -> void: # want "warning: "
	assert_int(Tongs.grip())


func test_report_is_shown() -> void: # want "note: "
	print("Tongs")
	print("-----")
	print("grip: ", Tongs.grip())
