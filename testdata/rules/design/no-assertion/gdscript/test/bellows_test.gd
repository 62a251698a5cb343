extends SceneTree

var failures := 0


func record(title: String, holds: bool) -> void:
	print(title, holds)


func test_blows() -> void:
	record("blows", Bellows.air() > 0)


func test_rests() -> void:
	if Bellows.air() > 0:
		failures += 1


func test_creaks() -> void: # want "checks nothing"
	Bellows.creak()
