package apis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

const (
	guzzle  = `GuzzleHttp\Client`
	streams = "stream"
	verbs   = "get head post put patch delete"
)

func addIO(t lang.Table) {
	t.Refine("", "file_get_contents file readfile simplexml_load_file getimagesize get_headers fopen copy", opens)
	t.Add("", "file_put_contents mkdir touch", model.API{Effects: model.WriteFile, Key: "files"})
	t.Add(`Illuminate\Support\Facades\File`, "put append makeDirectory", model.API{Effects: model.WriteFile, Key: "files"})
	t.Refine("", "scandir glob", func(_ model.Resolver, call *model.Value) *model.API {
		if flag := call.Arg(1); flag != nil && (flag.Name == "SCANDIR_SORT_NONE" || flag.Name == "GLOB_NOSORT") {
			return &model.API{Effects: model.Unordered}
		}
		return nil
	})
	t.Add("", "readdir", model.API{Effects: model.Unordered})
	for _, iterator := range []string{"DirectoryIterator", "FilesystemIterator", "RecursiveDirectoryIterator"} {
		t.Add(iterator, "", model.API{Effects: model.Unordered})
	}
	t.Refine("RecursiveIteratorIterator", "", func(r model.Resolver, call *model.Value) *model.API { return r.API(call.Arg(0)) })
	t.Refine("", "getenv", lang.Getenv)

	runs := func(r model.Resolver, call *model.Value) *model.API {
		return lang.Command(r, call, call.Parent == nil && !strings.HasSuffix(call.CalleeName(), "open"), call.Arg(0))
	}
	t.Refine("", "exec shell_exec system passthru popen proc_open", runs)
	process := func(r model.Resolver, call *model.Value) *model.API {
		if !isStarted(call) {
			return nil
		}
		return runs(r, call)
	}
	t.Refine(`Symfony\Component\Process\Process`, "", process)
	t.Refine(`Symfony\Component\Process\Process`, "fromShellCommandline", process)
	t.Add("Redis", "connect pconnect", lang.ReachesHost(0, "a local server"))
	t.Add("mysqli", "", lang.ReachesHost(0, "a local database"))
	t.Add("", "mysqli_connect", lang.ReachesHost(0, "a local database"))
	t.Refine("DOMDocument", "load loadHTMLFile", opens)

	t.Add("", "fsockopen pfsockopen stream_socket_client gethostbyname dns_get_record checkdnsrr ftp_connect", lang.ReachesHost(0, ""))
	t.Add("SoapClient", "", model.API{Effects: model.Network, Key: "soap"})
	t.Refine("PDO", "", func(r model.Resolver, call *model.Value) *model.API {
		_, rest, _ := strings.Cut(r.Text(call.Arg(0)), "host=")
		host, _, _ := strings.Cut(rest, ";")
		return &model.API{Effects: model.Network, Key: "database", Operand: lang.Text(call, "tcp://"+host), Instead: "a local database"}
	})
	t.Add(`React\Socket\SocketServer`, "", model.API{Effects: model.Listen})
	t.Add("", "stream_socket_server socket_create_listen", model.API{Effects: model.Listen})
	t.Add("", "socket_bind", model.API{Effects: model.Listen, Arg: 2})
	t.Refine("", "curl_exec", curlAddress)
	t.Add("", "stream_wrapper_register", model.API{Effects: model.FakeNetwork, Covers: []string{streams}})
	t.Add(`VCR\VCR`, "turnOn insertCassette", model.API{Effects: model.FakeNetwork, Covers: []string{"*"}})

	t.Refine(http, verbs, func(r model.Resolver, call *model.Value) *model.API {
		api := &model.API{Effects: model.Network, Key: http, Instead: "`Http::fake()`"}
		for link := call.Receiver(); link.Is(model.Call); link = link.Receiver() {
			if link.CalleeName() == "baseUrl" && !strings.Contains(r.Text(call.Arg(0)), "://") {
				api.Operand = link.Arg(0)
			}
		}
		return api
	})
	t.Add(http, "send", model.API{Effects: model.Network, Key: http, Arg: 1, Instead: "`Http::fake()`"})
	t.Add(http, "fake", model.API{Effects: model.FakeNetwork, Covers: []string{http}})
	t.Add(http, "fakeSequence preventStrayRequests shouldReceive swap", model.API{Effects: model.FakeNetwork | model.MayAssert, Covers: []string{http}})

	t.Refine(guzzle, "", func(r model.Resolver, call *model.Value) *model.API {
		if options := call.Arg(0); options != nil && (!r.Origin(options).Value.Is(model.Record) || r.Field(options, "handler") != nil) {
			return &model.API{Returns: model.Symbol{Module: guzzle, Name: "handled"}}
		}
		return nil
	})
	t.Refine(guzzle, verbs+" getAsync postAsync", guzzleRequest(0))
	t.Refine(guzzle, "request requestAsync", guzzleRequest(1))
	t.Refine(guzzle, "send sendAsync sendRequest", guzzleRequest(0))
	symfony := model.API{Effects: model.Network, Key: "symfony", Arg: 1, Instead: "a `MockHttpClient`"}
	t.Add(`Symfony\Component\HttpClient\HttpClient`, "create().request", symfony)
	t.Add(`Symfony\Component\HttpClient\CurlHttpClient`, "request", symfony)
	t.Add(`Symfony\Component\HttpClient\NativeHttpClient`, "request", symfony)
}

// isStarted reports whether a new Process is seen to run, and is not only looked at or handed to a mock.
func isStarted(process *model.Value) bool {
	starts := func(use *model.Value) bool {
		for ; use.Parent.Is(model.Member) && use.Parent.CalledBy() != nil; use = use.Parent.CalledBy() {
			if lang.HasPrefix(use.Parent.Name, "run mustRun start") {
				return true
			}
		}
		return false
	}
	return starts(process) || process.Parent.Is(model.Assign) && slices.ContainsFunc(flow.ReadsAfter(process.Parent.X, process.Parent), starts)
}

// opens tells an address from a path, and writing from reading.
func opens(r model.Resolver, call *model.Value) *model.API {
	switch name := call.CalleeName(); {
	case lang.HasPrefix(r.Text(call.Arg(0)), "http:// https:// ftp://"):
		return &model.API{Effects: model.Network, Key: streams}
	case name == "copy":
		return &model.API{Effects: model.WriteFile, Key: "files", Arg: 1}
	case strings.Contains(r.Text(call.Arg(0)), "://"): // php://memory, vfs:// and other wrappers
		return nil
	case name == "fopen" && strings.ContainsAny(r.Text(call.Arg(1)), "waxc"):
		return &model.API{Effects: model.WriteFile, Key: "files"}
	}
	return &model.API{Effects: model.ReadFile, Key: "files"}
}

// curlAddress finds the address that a handle was given.
func curlAddress(_ model.Resolver, exec *model.Value) *model.API {
	handle := exec.Arg(0)
	api := &model.API{Effects: model.Network, Key: "curl", Arg: model.NoArg}
	if made := flow.LastWrite(handle).Value; made.CalleeName() == "curl_init" {
		api.Operand = made.Arg(0)
	}
	for _, call := range exec.In.Func().Calls {
		if !strings.HasPrefix(call.CalleeName(), "curl_setopt") || len(call.Args) < 2 || !flow.Precedes(call, exec) || !model.Same(call.Arg(0), handle) {
			continue
		}
		if call.Arg(1).Name == "CURLOPT_URL" {
			api.Operand = call.Arg(2)
		}
		for _, option := range call.Arg(1).Args {
			if option.Is(model.Field) && option.Arg(0).Is(model.Global) && option.Arg(0).Name == "CURLOPT_URL" {
				api.Operand = option.X
			}
		}
	}
	if api.Operand == nil {
		return nil
	}
	return api
}

func guzzleRequest(address int) func(model.Resolver, *model.Value) *model.API {
	return func(r model.Resolver, call *model.Value) *model.API {
		client := call.Receiver()
		if !client.Is(model.Call) {
			client = flow.LastWrite(client).Value
		}
		// A client that is known only by its type may well be a mock.
		if client == nil || !client.New || r.Field(call.Arg(address+1), "handler") != nil {
			return nil
		}
		api := &model.API{Effects: model.Network, Key: guzzle, Arg: address, Instead: "a client with a `MockHandler`"}
		if request := r.Origin(call.Arg(0)); request.Symbol.Module == `GuzzleHttp\Psr7\Request` {
			api.Operand = cmp.Or(flow.LastWrite(call.Arg(0)).Value, call.Arg(0)).Arg(1)
		}
		if !strings.Contains(r.Text(api.OperandOf(call)), "://") {
			api.Operand = r.Field(client.Arg(0), "base_uri")
		}
		return api
	}
}
