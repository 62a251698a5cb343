extends "res://addons/gut/test.gd"


func test_cools_the_blade():
	var trough = Trough.new()
	trough.connect("cooled", self, "_is_cold")
	trough.dip()


func test_hisses_loudly(): # want "checks nothing"
	var trough = Trough.new()
	trough.connect("cooled", self, "_show")
	trough.dip()


func _is_cold(heat):
	assert_lt(heat, 40)


func _show(heat):
	print(heat)


func test_lends_itself():
	Inspector.look_at(self, Trough.new())


func test_lends_an_assertion():
	Trough.new().cooled.connect(assert_lt.bind(40))
