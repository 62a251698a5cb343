extends GutTest

func test_may_miss_the_branch() -> void:
	var gate := Gate.open()
	if gate.is_open:
		assert_eq(gate.visitors, 1) # want "condition is false"

func test_every_branch() -> void:
	var gate := Gate.open()
	match gate.state:
		Gate.OPEN: assert_eq(gate.visitors, 1)
		_: fail_test("shut")
