class_name SharedSuite extends GutTest

func settle(seconds := 0.25) -> void:
	await wait_seconds(seconds)
