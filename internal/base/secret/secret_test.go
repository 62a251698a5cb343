package secret

import "testing"

func TestMask(t *testing.T) {
	masker := New([]string{
		"STRIPE_API_KEY=sk_live_0123456789abcdefghij", "DATABASE_URL=postgres://app:h%40rd2guess@db/shop",
		"DB_PASSWORD=postgres", "SSH_AUTH_SOCK=/run/agent.sock", "GIT_AUTHOR_NAME=Ada Byron", "PIN_TOKEN=12",
		"SIGNING_SECRET=first line\nsecond line", "KEYBOARD=qwertz-layout",
	})
	for text, want := range map[string]string{
		"401 for sk_live_0123456789abcdefghij, twice: sk_live_0123456789abcdefghij": "401 for ***, twice: ***",
		"expected 'sk_live_0123456789ab…' to be ''":                                 "expected '***…' to be ''",
		"postgres://app:h%40rd2guess@db/shop refused h@rd2guess":                    "postgres://app:***@db/shop refused ***",
		"got \"first line\\nsecond line\"\n+ second line":                           "got \"***\"\n+ ***",
		"postgres, /run/agent.sock, Ada Byron, line 12, qwertz-layout":              "postgres, /run/agent.sock, Ada Byron, line 12, qwertz-layout",
	} {
		if got := masker.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestApplyReachesNestedTextAndKeepsFiles(t *testing.T) {
	type failure struct{ File, Message string }
	report := struct{ Failures []*failure }{[]*failure{nil, {"opensesame/a.go", "said opensesame"}}}
	New([]string{"TOKEN=opensesame"}).Apply(&report)
	if got := *report.Failures[1]; got != (failure{"opensesame/a.go", "said ***"}) {
		t.Errorf("got %+v", got)
	}
}
