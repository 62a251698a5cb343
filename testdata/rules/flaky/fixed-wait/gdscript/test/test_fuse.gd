extends GutTest

func test_burns_down():
	var timer := Timer.new()
	add_child_autofree(timer)
	timer.start(1.5)
	await timer.timeout # want "1.5s"
	assert_true(fuse.spent)

func test_ends_with_its_own_timer():
	var timer := Timer.new()
	timer.wait_time = 2
	fuse.light(timer)
	await timer.timeout
	assert_true(fuse.spent)
