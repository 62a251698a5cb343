package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// expectsArguments is the row of a call whose arguments a mock must be given.
var expectsArguments = &model.API{Effects: model.Assert, Relation: model.Equal, Arg: model.ReceiverArg, Expected: []int{0, 1, 2, 3, 4, 5}}

func addMocks(t lang.Table) {
	t.Add(anyObject, "expects shouldReceive shouldNotReceive shouldHaveReceived shouldNotHaveReceived shouldHaveBeenCalled "+
		"shouldBeCalled shouldBeCalledOnce shouldBeCalledTimes shouldNotBeCalled", model.API{Effects: model.MayAssert})
	t.Refine(anyObject, "with withArgs withConsecutive", func(_ model.Resolver, call *model.Value) *model.API {
		for link := call.Receiver(); link.Is(model.Call); link = link.Receiver() {
			if lang.HasPrefix(link.CalleeName(), "expects should allows method") {
				return expectsArguments
			}
		}
		return nil
	})
	t.Refine(testCase, "getFunctionMock", mocksFunction)
	t.Refine(`phpmock\mockery\PHPMockery`, "mock", mocksFunction)
	t.Refine("Mockery", "mock", func(_ model.Resolver, call *model.Value) *model.API {
		if len(call.Args) > 1 { // expectations as an array or in a closure
			return &model.API{Effects: model.MayAssert}
		}
		return nil
	})
}

// mocksFunction reads which of PHP's own functions php-mock replaces in a namespace.
func mocksFunction(r model.Resolver, call *model.Value) *model.API {
	mock := &model.API{Effects: model.MayAssert, Covers: []string{systemClock, twister, secure, streams, "curl"}, Arg: model.NoArg}
	switch name := r.Text(call.Arg(1)); {
	case lang.HasPrefix(name, "time microtime hrtime date gmdate sleep usleep"):
		mock.Effects |= model.FakeClock
	case strings.Contains(name, "rand"):
		mock.Effects |= model.Seed
	case lang.HasPrefix(name, "file_get_contents fopen curl_"):
		mock.Effects |= model.FakeNetwork
	}
	return mock
}

// isExpectedCall recognises Mockery's $mock->expects()->send($at), and Prophecy's $mock->send($at)->shouldBeCalled().
func isExpectedCall(call *model.Value) bool {
	before := call.Receiver()
	return before.Is(model.Call) && len(before.Args) == 0 && lang.HasPrefix(before.CalleeName(), "expects shouldHaveReceived") ||
		call.Parent.Is(model.Member) && lang.HasPrefix(call.Parent.Name, "shouldBeCalled shouldHaveBeenCalled")
}
