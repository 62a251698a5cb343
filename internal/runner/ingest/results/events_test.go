package results

import (
	"testing"
)

func TestEventsThatStopShortNameTheTestUnderWay(t *testing.T) {
	const log = `{"testvetEvents":1,"runner":"mocha"}
{"event":"start","file":"a.js","titles":["till","opens"]}
{"event":"test","file":"a.js","titles":["till","opens"],"status":"passed","retries":["Error: stuck"]}
{"event":"start","file":"a.js","titles":["till","closes"]}
{"event":"te`
	report, err := Parse([]byte(log), Options{Root: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Attempts; report.Runner != "mocha" || !report.Partial || len(got) != 2 || !got[0].PassedOnRetry() || !got[1].Unfinished || got[1].ID.Name != "till > closes" {
		t.Errorf("got %+v", report)
	}
}

func FuzzEvents(f *testing.F) {
	f.Add(`{"event":"test","titles":["a"],"status":"failed","timedOut":true}` + "\n" + `{"event":"end"}`)
	f.Fuzz(func(t *testing.T, lines string) {
		for _, attempt := range parseEvents(eventsHeader + `"runner":"x"}` + "\n" + lines).Attempts {
			if attempt.Status == Failed && len(attempt.Failures) == 0 {
				t.Errorf("%+v failed without a reason", attempt)
			}
		}
	})
}
