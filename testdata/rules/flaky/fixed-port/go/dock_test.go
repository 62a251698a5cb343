package serve

import (
	"net"
	"net/http"
	"testing"
)

func TestDocks(t *testing.T) {
	var config net.ListenConfig
	config.Listen(t.Context(), "tcp", ":7001") // want "7001"
	address, _ := net.ResolveTCPAddr("tcp", "localhost:7002")
	net.ListenTCP("tcp", address) // want "7002"
	server := &http.Server{}
	server.Addr = ":7003"
	go server.ListenAndServe() // want "7003"
}

func TestDocksOnIPv6(t *testing.T) {
	net.ListenPacket("udp6", "::1")
	net.ListenPacket("udp6", "[::1]:7004") // want "7004"
}
