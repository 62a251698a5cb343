extends GutTest

func test_joins():
	HTTPClient.new().connect_to_host("realm.example.net", 443) # want "realm.example.net"
	StreamPeerTCP.new().connect_to_host("127.0.0.1", 4000)
	DirAccess.make_dir_absolute("/tmp/realm") # want "fixed path"
	DirAccess.make_dir_absolute("user://realm")
