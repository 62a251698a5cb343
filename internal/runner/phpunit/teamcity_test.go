package phpunit

import (
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/runner/ingest/results"
)

func FuzzTeamcityLogGivesAReadableReport(f *testing.F) {
	f.Add("##teamcity[testStarted name='a|'b' locationHint='php_qn:///p/T.php::\\T::a']\n##teamcity[testFailed message='no|n' details=' /p/T.php:3']\n##teamcity[testFinished ]\n")
	f.Fuzz(func(t *testing.T, log string) {
		var lines [][]byte
		for line := range strings.Lines(log) {
			lines = append(lines, []byte(line))
		}
		if _, err := results.Parse(teamcityToJUnit(lines), results.Options{Root: t.TempDir()}); err != nil {
			t.Error(err)
		}
	})
}
