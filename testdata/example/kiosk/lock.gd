extends RefCounted

var is_open := false

func pay() -> void:
	set_deferred("is_open", true)
