extends GutTest

func test_hosts() -> void:
	ENetMultiplayerPeer.new().create_server(7311) # want "7311"
	TCPServer.new().listen(0)
	Radio.new().listen(7312)
