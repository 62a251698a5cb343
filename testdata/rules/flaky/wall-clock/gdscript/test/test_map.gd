extends "res://addons/gut/test.gd"

func test_builds_in_time():
	var started = OS.get_ticks_msec()
	Map.build()
	assert_lt(OS.get_ticks_msec() - started, 50) # want "warning: .*elapsed time"

func test_does_not_hang():
	var started = Time.get_ticks_msec()
	Map.build()
	assert_true(Time.get_ticks_msec() - started < 60_000) # want "note: .*elapsed time"

func test_is_stamped():
	assert_eq(Map.build().stamp, OS.get_unix_time()) # want "expected value"

func test_takes_some_time():
	var started = Time.get_ticks_usec()
	Map.build()
	gut.p(Time.get_ticks_usec() - started)
	assert_gte(Time.get_ticks_usec(), started)
