package apis

import (
	"cmp"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

func isHTTPMethod(name string) bool {
	switch name {
	case "get", "post", "put", "patch", "delete", "head", "fetch", "request":
		return true
	}
	return false
}

// connects takes the address from the first argument, from a field of it, or from the client's base URL.
func connects(client string) *model.API {
	return refined(func(r model.Resolver, call *model.Value) *model.API {
		api, first := &model.API{Effects: model.Network, Key: client}, call.Arg(0)
		host := cmp.Or(r.Field(first, "hostname"), r.Field(first, "host"))
		if _, isPort := r.Number(first); isPort {
			host = call.Arg(1)
		}
		api.Operand = r.Field(first, "url")
		if made := flow.LastWrite(call.Receiver()).Value; made.Is(model.Call) && !strings.Contains(r.Text(first), "://") {
			api.Operand = cmp.Or(r.Field(made.Arg(0), "baseURL"), r.Field(made.Arg(0), "prefixUrl"))
		}
		if host != nil {
			scheme := &model.Value{Kind: model.String, Name: "tcp://"}
			api.Operand = &model.Value{Kind: model.Template, Args: []*model.Value{scheme, host}, Span: host.Span, In: host.In}
		}
		return api
	})
}

// address lets new URL(url) and new Request(url) stand for their text, and new URL(path, base) for its base.
func address(r model.Resolver, call *model.Value) *model.API {
	api := &model.API{Effects: model.Pure, Keeps: true}
	if base := call.Arg(1); base != nil && !base.Is(model.Record) && !strings.Contains(r.Text(call.Arg(0)), "://") {
		api.Operand = base
	}
	return api
}

func listens(r model.Resolver, call *model.Value) *model.API {
	api := &model.API{Effects: model.Listen}
	if options := r.Origin(call.Arg(0)).Value; options.Is(model.Record) {
		if api.Operand = r.Field(options, "port"); api.Operand == nil {
			return nil
		}
	}
	return api
}

func intercepts(clients ...string) *model.API {
	return &model.API{Effects: model.FakeNetwork, Covers: clients}
}

func ioRow(symbol model.Symbol) *model.API {
	module, name := symbol.Module, symbol.Name
	switch module {
	case "":
		switch name {
		case "fetch":
			return connects("fetch")
		case "WebSocket", "EventSource":
			return connects(name)
		case "fetchMock.enableMocks", "fetchMock.mockResponse", "fetchMock.mockResponseOnce", "fetch.mockResolvedValue",
			"fetch.mockResolvedValueOnce", "fetch.mockImplementation", "fetch.mockResponseOnce":
			return intercepts("fetch")
		case "Bun.serve", "Deno.serve":
			return refined(listens)
		}
	case "axios", "got", "ky", "superagent", "undici", "ofetch":
		if method := strings.TrimPrefix(strings.TrimPrefix(name, "create()."), "extend()."); method == "" || isHTTPMethod(method) {
			return connects(module)
		}
		if name == "setGlobalDispatcher" {
			return intercepts("undici", "fetch")
		}
	case "http", "https", "http2", "net", "tls", "express", "fastify", "koa":
		if name == "get" || name == "request" || name == "connect" || name == "createConnection" {
			return connects(module)
		}
		if strings.HasSuffix(name, ".listen") || name == "listen" {
			return refined(listens)
		}
	case "supertest", "socket.io-client", "ioredis", "mongoose":
		if name == "" || name == "io" || name == "Redis" || name == "connect" {
			return &model.API{Effects: model.Network, Key: module}
		}
	case "dns", "dns/promises":
		if method := lastName(name); method == "lookup" || strings.HasPrefix(method, "resolve") && !strings.HasSuffix(method, ")") {
			return new(lang.ReachesHost(0, "a resolver that the test passes in"))
		}
	case "dgram":
		if name == "createSocket().bind" {
			return refined(listens)
		}
	case "ws", "socket.io":
		if strings.HasSuffix(name, "Server") {
			return refined(listens)
		}
		if name == "" || name == "WebSocket" {
			return connects(module)
		}
	case "msw/node", "msw/browser", "nock", "fetch-mock", "jest-fetch-mock", "vitest-fetch-mock", "axios-mock-adapter", "miragejs", "@pollyjs/core", "mock-socket":
		row := intercepts("*")
		if strings.HasSuffix(name, ".matchHeader") { // Nock refuses a request without it
			row.Effects |= model.MayAssert
		}
		return row
	case "mock-fs", "memfs":
		return &model.API{Effects: model.FakeFiles, Covers: []string{"*"}}
	case "fs":
		return fileRow(strings.TrimSuffix(name, "Sync"))
	}
	return nil
}

func fileRow(function string) *model.API {
	switch function {
	case "writeFile", "appendFile", "mkdir", "createWriteStream", "outputFile", "writeJson", "ensureDir":
		return &model.API{Effects: model.WriteFile, Key: "fs"}
	case "copyFile", "cp", "copy":
		return &model.API{Effects: model.WriteFile, Key: "fs", Arg: 1}
	case "readFile", "createReadStream", "readJson":
		return &model.API{Effects: model.ReadFile, Key: "fs"}
	}
	return nil
}
