extends GutTest

func should_skip_script(): # want "never runs"
	return "too hot"

func test_vents() -> void:
	if not Kiln.has_vent():
		pending("no vent")
