extends SharedSuite

const Timing = preload("res://test/support/timing.gd")
const RIDE := 0.4

func test_arrives() -> void:
	await get_tree().create_timer(RIDE * 2).timeout # want "note: .* 800ms of game time.*wait_for_signal"
	await settle() # want "`settle` waits a fixed 250ms"
	await Timing.breathe(get_tree()) # want "2s"
	OS.delay_msec(30) # want "30ms"
	var timer := get_tree().create_timer(3) # want "3s"
	await timer.timeout
	assert_true($Lift.arrived)

func test_only_looks_like_waiting() -> void:
	get_tree().create_timer(1).timeout.connect(func():
		OS.delay_msec(5)
	)
	await get_tree().physics_frame
	await wait_until(func(): return $Lift.arrived, 2)
	while not $Lift.arrived:
		await wait_seconds(0.1)
	assert_true($Lift.arrived)

class TestOldLift:
	extends "res://addons/gut/test.gd"

	func test_arrives():
		yield(yield_for(RIDE), YIELD) # want "400ms"
		yield(yield_to($Lift, "arrived", 3), YIELD)
		assert_true($Lift.arrived)

class Passenger:
	func test_patience():
		OS.delay_msec(100)
