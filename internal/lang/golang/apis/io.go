package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/model"
)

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
	t.Add("github.com/jarcoal/httpmock", "Activate ActivateNonDefault RegisterResponder", fake)
	t.Add("github.com/h2non/gock", "New Intercept", fake)
	t.Add("gopkg.in/h2non/gock.v1", "New Intercept", fake)

	t.Add("net", "Dial DialTimeout", onSocket(model.Network))
	t.Add("crypto/tls", "Dial", onSocket(model.Network))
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
	t.Add("net", "JoinHostPort", joins(":"))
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
		if made := call.Arg(holder).LastWrite().Value; strings.HasPrefix(made.CalleeName(), "Resolve") {
			address = made.Arg(1)
		}
		for _, assign := range call.File().Root.Assigns {
			if target := assign.X; target.Is(model.Member) && target.Name == field && model.Same(target.X, call.Arg(holder)) && assign.Before(call) {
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
		if client.Var.Param == 0 && client.Var.In.Shape != model.Module && client.LastWrite().Value == nil {
			return true // a zero value
		}
	}
	return r.Origin(client).Value.Is(model.Record) && r.Field(client, "Transport") == nil
}

func sendsRequest(r model.Resolver, call *model.Value) *model.API {
	if r.Origin(call.Receiver()).Symbol.Name != "DefaultClient" && !usesDefaultTransport(r, call.Receiver()) {
		return nil
	}
	if made := call.Arg(0).LastWrite().Value; strings.HasPrefix(made.CalleeName(), "NewRequest") && len(made.Args) >= 3 {
		return &model.API{Effects: model.Network, Key: "http", Operand: made.Args[len(made.Args)-2]}
	}
	return nil
}

func (t table) addSystem() {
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
	t.Add("path/filepath", "Join", joins("/"))

	t.Refine("os", "Setenv", func(r model.Resolver, call *model.Value) *model.API {
		if r.Text(call.Arg(1)) == "" {
			return &model.API{Effects: model.Restore, Key: "env"}
		}
		return &model.API{Effects: model.SetGlobal, Key: "env", Instead: "use `t.Setenv`, which puts the old value back"}
	})
	t.Add("os", "Unsetenv", model.API{Effects: model.Restore, Key: "env"})
	t.Add("os", "Clearenv", model.API{Effects: model.Restore, Arg: model.NoArg, Covers: []string{"env"}})
	t.Add("testing", "T.Setenv", model.API{Effects: model.Restore, Key: "env", Role: model.Deferred})

	sets := func(module, name string) {
		t.Add(module, name, model.API{Effects: model.SetGlobal, Key: module + "." + name, Arg: model.NoArg})
	}
	sets("log/slog", "SetDefault")
	sets("runtime/debug", "SetGCPercent")
	t.Add("flag", "Set", model.API{Effects: model.SetGlobal, Key: "flag"})
	t.Refine("log", "SetOutput", func(_ model.Resolver, call *model.Value) *model.API {
		if isStandardStream(call.Arg(0)) {
			return &model.API{Effects: model.Restore, Key: "log", Arg: model.NoArg}
		}
		return &model.API{Effects: model.SetGlobal, Key: "log", Arg: model.NoArg}
	})

	t.Refine("", "delete clear", func(_ model.Resolver, call *model.Value) *model.API {
		if variable := call.Arg(0); variable.Is(model.Member) && variable.X.Is(model.Import) {
			return &model.API{Effects: model.Restore, Arg: model.NoArg, Covers: []string{canonicalModule(variable.X.Name) + "." + variable.Name}}
		}
		return nil
	})

	// After a change of folder, a relative path may well be a temporary one. Files have the key "".
	anywhere := []string{"", "working folder"}
	t.Add("os", "Chdir", model.API{Effects: model.SetGlobal | model.FakeFiles, Arg: model.NoArg, Key: "working folder", Covers: anywhere, Instead: "use `t.Chdir`, which goes back when the test ends"})
	t.Add("testing", "T.Chdir", model.API{Effects: model.FakeFiles | model.Restore, Arg: model.NoArg, Covers: anywhere, Role: model.Deferred})
}

// Assignment is the row of a write to a package's variable, given as "Name" or "Name.Field".
func Assignment(module, variable string, assign *model.Value) *model.API {
	row := &model.API{Effects: model.SetGlobal, Arg: model.NoArg, Key: module + "." + strings.ReplaceAll(variable, ".", ":")}
	if putsBack(assign) {
		row.Effects, row.Covers = model.Restore, []string{row.Key}
	}
	if module == "net/http" && strings.HasPrefix(variable, "Default") {
		row.Effects, row.Covers = model.SetGlobal|model.FakeNetwork, []string{"http"}
	}
	return row
}

// putsBack reports whether a write empties a cache, a hook or a sync.Once, or is the last of a
// function's writes to a variable and gives it a flag or a library's own value, as in `now = time.Now`.
func putsBack(assign *model.Value) bool {
	value := assign.Arg(0)
	if value.Is(model.Null) || value.Is(model.String) && value.Name == "" || value.Is(model.Record) && len(value.Args) == 0 || isStandardStream(value) {
		return true
	}
	writes, last := 0, assign
	for _, other := range assign.In.Func().Assigns {
		if model.Same(other.X, assign.X) {
			writes, last = writes+1, other
		}
	}
	return writes > 1 && last == assign && (value.Is(model.Bool) || value.Is(model.Member) && value.X.Is(model.Import))
}

func isStandardStream(v *model.Value) bool {
	return v.Is(model.Member) && v.X.Is(model.Import) && v.X.Name == "os" && strings.HasPrefix(v.Name, "Std")
}
