package serve

import (
	"fmt"
	"net"
	"net/http"
	"testing"
)

const port = 7311

func listen(port int) { net.Listen("tcp", fmt.Sprintf(":%d", port)) }

func TestFixed(t *testing.T) {
	listen(port)                                   // want "fixed port 7311"
	net.ListenUDP("udp", &net.UDPAddr{Port: 7312}) // want "7312"
	server := &http.Server{Addr: "localhost:7313"}
	go server.ListenAndServe() // want "7313"
}

func TestChosen(t *testing.T) {
	listen(0)
	listen(FreePort())
	net.Listen("unix", "@serve:7314")
	Describe(&http.Server{Addr: ":7315"})
}
