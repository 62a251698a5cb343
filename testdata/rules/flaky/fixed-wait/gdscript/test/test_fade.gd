extends GutTest


func test_fades() -> void:
	var tween := create_tween()
	tween.tween_interval(2.0)
	await create_tween().tween_interval(0.5).finished # want "note: .*500ms"
	assert_true(Curtain.is_down())
