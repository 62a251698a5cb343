extends GutTest

func test_lists() -> void:
	var names := []
	for body in $Zone.get_overlapping_bodies():
		names.append(body.name)
	assert_eq(names, ["a", "b"]) # want "order"
	names.sort()
	assert_eq(names, ["a", "b"])
