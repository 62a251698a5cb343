package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

const httpmock = "github.com/jarcoal/httpmock"

func (t table) addNetwork() {
	request := model.API{Effects: model.Network, Key: "http"}
	t.Add("net/http", "Get Head Post PostForm DefaultClient.Get DefaultClient.Head DefaultClient.Post DefaultClient.PostForm", request)
	t.Add("net/http", "Client.Get Client.Head Client.Post Client.PostForm", model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		if usesDefaultTransport(r, call.Receiver()) {
			return &request
		}
		return nil
	}})
	t.Add("net/http", "Client.Do DefaultClient.Do", model.API{Refine: sendsRequest})
	fake := model.API{Effects: model.FakeNetwork, Arg: model.NoArg, Covers: []string{"http"}}
	t.Add(httpmock, "ActivateNonDefault RegisterResponder", fake)
	t.Refine(httpmock, "Activate", func(_ model.Resolver, call *model.Value) *model.API {
		row := fake
		if len(call.Args) == 0 { // given t, it cleans up after itself
			row.Effects, row.Key, row.Instead = row.Effects|model.SetGlobal, httpmock, "defer `httpmock.DeactivateAndReset()`"
		}
		return &row
	})
	t.Add(httpmock, "Deactivate DeactivateAndReset", model.API{Effects: model.Restore, Arg: model.NoArg, Covers: []string{httpmock}})
	t.Add("github.com/go-resty/resty", "New().R().Get New().R().Post", request)
	t.Add("github.com/gorilla/websocket", "DefaultDialer.Dial", model.API{Effects: model.Network, Key: "socket"})
	t.Add("github.com/h2non/gock", "New Intercept", fake)
	t.Add("gopkg.in/h2non/gock.v1", "New Intercept", fake)

	t.Add("net", "Dial DialTimeout", onSocket(model.Network))
	t.Add("crypto/tls", "Dial", onSocket(model.Network))
	t.Add("crypto/tls", "DialWithDialer", model.API{Effects: model.Network, Arg: 2, Key: "socket"})
	t.Add("net/rpc", "Dial DialHTTP", onSocket(model.Network))
	t.Add("net", "Dialer.Dial Dialer.DialContext", onSocket(model.Network))
	t.Add("net/smtp", "Dial SendMail", model.API{Effects: model.Network, Key: "socket", Instead: "a server that the test starts"})
	const ownResolver = "a resolver that the test passes in"
	for name := range strings.FieldsSeq("LookupHost LookupIP LookupCNAME LookupMX LookupNS LookupTXT") {
		t.Add("net", name, lang.ReachesHost(0, ownResolver))
		t.Add("net", "DefaultResolver."+name, lang.ReachesHost(1, ownResolver))
	}
	t.Add("net", "Listen ListenPacket ListenConfig.Listen ListenConfig.ListenPacket", onSocket(model.Listen))
	t.Add("crypto/tls", "Listen", onSocket(model.Listen))
	t.Add("net/http", "ListenAndServe ListenAndServeTLS", model.API{Effects: model.Listen})
	t.Add("net/http", "Server.ListenAndServe Server.ListenAndServeTLS", listensOnField(model.ReceiverArg, "Addr"))
	t.Add("net", "ListenTCP ListenUDP", listensOnField(1, "Port"))
	t.Add("github.com/gin-gonic/gin", "New().Run Default().Run Engine.Run", model.API{Effects: model.Listen})
	t.Add("github.com/labstack/echo", "New().Start Echo.Start", model.API{Effects: model.Listen})
	t.Add("github.com/gofiber/fiber", "New().Listen App.Listen", model.API{Effects: model.Listen})
	t.Add("net", "JoinHostPort", lang.Joins(":"))
}

// onSocket is the row of a function that takes a network and an address. Unix sockets have no host or port.
func onSocket(effects model.Effect) model.API {
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		row := &model.API{Effects: effects, Arg: 1, Key: "socket"}
		if len(call.Args) == 3 && call.Receiver() != nil && !call.Receiver().Is(model.Import) {
			row.Arg = 2 // a context comes first
		}
		network := r.Text(call.Arg(row.Arg - 1))
		// Dialling UDP sends nothing.
		if strings.HasPrefix(network, "tcp") || strings.HasPrefix(network, "udp") && effects == model.Listen {
			return row
		}
		return nil
	}}
}

func listensOnField(holder int, field string) model.API {
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		address := r.Field(call.Arg(holder), field)
		if made := flow.LastWrite(call.Arg(holder)).Value; strings.HasPrefix(made.CalleeName(), "Resolve") {
			address = made.Arg(1)
		}
		for _, assign := range call.File().Root.Assigns {
			if target := assign.X; target.Is(model.Member) && target.Name == field && model.Same(target.X, call.Arg(holder)) && flow.Precedes(assign, call) {
				address = assign.Arg(0)
			}
		}
		if address != nil {
			return &model.API{Effects: model.Listen, Operand: address}
		}
		return nil
	}}
}

// usesDefaultTransport holds only for a client that is made in sight and given no transport later.
func usesDefaultTransport(r model.Resolver, client *model.Value) bool {
	if client.Is(model.Ref) {
		for _, read := range client.Var.Reads {
			if !read.Parent.Is(model.Member) || read.Parent.Name == "Transport" {
				return false
			}
		}
		if client.Var.Param == 0 && client.Var.In.Shape != model.Module && flow.LastWrite(client).Value == nil {
			return true // a zero value
		}
	}
	transport := r.Field(client, "Transport")
	isPlain := transport.Is(model.Record) && len(transport.Args) == 0 && r.Origin(transport.X).Symbol == model.Symbol{Module: "net/http", Name: "Transport"}
	return r.Origin(client).Value.Is(model.Record) && (transport == nil || isPlain)
}

func sendsRequest(r model.Resolver, call *model.Value) *model.API {
	if r.Origin(call.Receiver()).Symbol.Name != "DefaultClient" && !usesDefaultTransport(r, call.Receiver()) {
		return nil
	}
	if made := flow.LastWrite(call.Arg(0)).Value; strings.HasPrefix(made.CalleeName(), "NewRequest") && len(made.Args) >= 3 {
		return &model.API{Effects: model.Network, Key: "http", Operand: made.Args[len(made.Args)-2]}
	}
	return nil
}

func (t table) addFiles() {
	t.Add("os", "WriteFile Create Mkdir MkdirAll", model.API{Effects: model.WriteFile})
	t.Add("os", "ReadFile Open", model.API{Effects: model.ReadFile})
	t.Refine("os", "OpenFile", func(_ model.Resolver, call *model.Value) *model.API {
		for flag := range call.Arg(1).Parts() {
			if flag.Name == "O_CREATE" {
				return &model.API{Effects: model.WriteFile}
			}
		}
		return &model.API{Effects: model.ReadFile}
	})
	t.Add("path/filepath", "Join", lang.Joins("/"))
	t.Refine("os", "UserHomeDir", func(_ model.Resolver, call *model.Value) *model.API { return lang.Home(call) })
	t.Refine("os", "Getenv", lang.Getenv)
	t.Refine("os/exec", "Command", func(r model.Resolver, call *model.Value) *model.API {
		run := call.Parent.CalledBy()
		isDropped := run != nil && (run.Parent == nil || run.Parent.Is(model.Assign) && run.Parent.X.Source() == "_")
		return lang.Command(r, call, isDropped && run.CalleeName() == "Run", call.Args...)
	})
}
