extends GutTest

var http: HTTPRequest

func test_reaches() -> void:
	http.request("https://news.example.net/%d" % 3) # want "real host news.example.net"
	var other = add_child_autofree(HTTPRequest.new())
	other.request("https://news.example.net") # want "real host"
	FileAccess.open("res://news.txt", FileAccess.WRITE) # want "fixed path"

func test_stays_home() -> void:
	http.request("http://127.0.0.1:8000")
	NewsFeed.new().request("https://news.example.net")
	FileAccess.open("user://news.txt", FileAccess.WRITE)
	FileAccess.open("res://news.txt", FileAccess.READ)
