extends GdUnitTestSuite

func test_arrives() -> void:
	await await_millis(150) # want "150ms.*assert_signal"
	await assert_signal($Lift).wait_until(500).is_emitted("arrived")
