extends UnseenSuite

func test_through_an_unseen_helper() -> void:
	rings(Anvil.new())

func test_by_its_result() -> bool:
	if Anvil.new().cracked:
		return false
	return true
