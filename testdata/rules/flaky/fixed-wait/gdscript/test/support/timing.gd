static func breathe(tree: SceneTree) -> void:
	await tree.create_timer(2).timeout
