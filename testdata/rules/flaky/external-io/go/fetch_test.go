package fetch

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/jarcoal/httpmock"
)

const host = "tides.example.net"

func TestHosts(t *testing.T) {
	http.Head(fmt.Sprintf("https://%s/today", host)) // want "warning: .*real host tides.example.net.*httptest"
	net.Dial("tcp", net.JoinHostPort(host, "22"))    // want "real host"
	net.LookupHost(host)                             // want "real host.*resolver"
	net.LookupHost("localhost")
	net.Dial("udp", "8.8.8.8:53")
	http.Get("http://127.0.0.1:9/")
}

func TestClients(t *testing.T) {
	request, _ := http.NewRequest("GET", "https://"+host, nil)
	plain := &http.Client{}
	plain.Do(request)              // want "real host"
	http.DefaultClient.Do(request) // want "real host"
	stubbed := &http.Client{Transport: stub{}}
	stubbed.Do(request)
}

func TestIntercepted(t *testing.T) {
	httpmock.Activate(t)
	http.Get("https://" + host)
}

func TestOptIn(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the network")
	}
	http.Get("https://" + host) // want "note: "
}

func TestFiles(t *testing.T) {
	os.WriteFile(filepath.Join("/tmp", "tides.json"), nil, 0o600) // want "/tmp/tides.json.*t.TempDir"
	os.WriteFile(filepath.Join(t.TempDir(), "tides.json"), nil, 0o600)
	os.ReadFile("testdata/tides.json")
}

func TestOwnFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	os.Mkdir("cache", 0o700)
}
