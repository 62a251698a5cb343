extends GutTest

func test_belongs_to_someone_else() -> void:
	OS.delay_msec(100)
