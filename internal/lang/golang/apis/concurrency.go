package apis

import (
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/lower"
)

const recoverFirst = "start the goroutine with `defer GinkgoRecover()`"

var timer = model.API{Effects: model.Timer, Unit: time.Nanosecond, Key: "timers"}

func (t table) addConcurrency() {
	t.Add("", "close", model.API{Effects: model.Signals | model.Releases})
	t.Refine("", lower.Post, func(_ model.Resolver, post *model.Value) *model.API {
		return &model.API{Effects: model.Signals, Operand: post.Arg(0).Arg(0)}
	})
	t.Add("sync", "WaitGroup.Done", model.API{Effects: model.Signals, Arg: model.ReceiverArg})
	waitedFor := model.API{Effects: model.Signals, Arg: model.ReceiverArg, Role: model.Background}
	t.Add("sync", "WaitGroup.Go", waitedFor)
	t.Add("golang.org/x/sync/errgroup", "Group.Go WithContext().Go", waitedFor)
	t.Add("net/http/httptest", "NewServer NewTLSServer NewUnstartedServer", effect(model.Spawns))
	t.Add("os", "Remove RemoveAll", model.API{Effects: model.Releases})
	limit := timer
	limit.Arg = 1
	t.Add("context", "WithTimeout WithTimeoutCause", limit)
}

// guessRelease recognises a deferred call that closes its receiver, or the value that its function was returned with,
// as in `ctx, cancel := …; defer cancel()`.
func guessRelease(call *model.Value) *model.API {
	if call.In.Func().Role != model.Deferred {
		return nil
	}
	if receiver := call.Receiver(); receiver != nil && !receiver.Is(model.Import) &&
		lang.HasPrefix(strings.ToLower(call.CalleeName()), "close stop gracefulstop shutdown cleanup teardown terminate destroy kill disconnect") {
		return &model.API{Effects: model.Releases, Arg: model.ReceiverArg}
	}
	if made := flow.LastWrite(call.X).At; made != nil && made.X.Is(model.List) && made.X.Arg(0).Is(model.Ref) && made.X.Arg(0).Var != call.X.Var {
		return &model.API{Effects: model.Releases, Operand: made.X.Arg(0)}
	}
	return nil
}
