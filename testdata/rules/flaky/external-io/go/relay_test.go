package fetch

import (
	"net"
	"net/http"
	"net/smtp"
	"os"
	"testing"
)

func TestRelay(t *testing.T) {
	var dialer net.Dialer
	dialer.DialContext(t.Context(), "tcp", "relay.example.net:25")   // want "relay.example.net"
	net.DefaultResolver.LookupHost(t.Context(), "relay.example.net") // want "relay.example.net"
	smtp.Dial("relay.example.net:25")                                // want "relay.example.net"
	os.OpenFile("/var/spool/relay", os.O_CREATE|os.O_WRONLY, 0o600)  // want "fixed path"
	os.OpenFile("/etc/hosts", os.O_RDONLY, 0)
	var client http.Client
	client.Get("https://relay.example.net") // want "warning: "
	if *online {
		client.Get("https://relay.example.net") // want "note: "
	}
}
