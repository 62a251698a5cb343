extends GdUnitTestSuite

func test_heats() -> void: # want "checks nothing.*assert_that"
	auto_free(Forge.new()).heat()
	print("hot")

func test_through_a_mock() -> void:
	verify(mock(Bellows), 2).blow()

func test_through_a_lambda() -> void:
	Forge.new().heated.connect(func(degrees): assert_int(degrees).is_greater(900))

func test_through_a_helper() -> void:
	_is_hot(Forge.new())

func _is_hot(forge: Forge) -> void:
	if not forge.hot:
		fail("cold")
