package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/model"
)

func isHTTPMethod(name string) bool {
	switch name {
	case "get", "post", "put", "patch", "delete", "head", "fetch", "request":
		return true
	}
	return false
}

// connects takes the address from the first argument, or from a field of it.
func connects(client string) *model.API {
	return refined(func(r model.Resolver, call *model.Value) *model.API {
		api := &model.API{Effects: model.Network, Key: client}
		for _, field := range []string{"url", "hostname", "host"} {
			if value := r.Field(call.Arg(0), field); value != nil {
				api.Operand = value
			}
		}
		return api
	})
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
		if name == "" || isHTTPMethod(name) {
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
	case "ws":
		if strings.HasSuffix(name, "Server") {
			return refined(listens)
		}
		if name == "" || name == "WebSocket" {
			return connects(module)
		}
	case "msw/node", "msw/browser", "nock", "fetch-mock", "jest-fetch-mock", "vitest-fetch-mock", "axios-mock-adapter", "miragejs", "@pollyjs/core", "mock-socket":
		return intercepts("*")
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
