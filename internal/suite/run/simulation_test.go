package run

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/testvet/testvet/internal/suite/history"
)

// TestTwoHundredBuilds has 20 of 60 tests fail at random, in 1% to 20% of their executions. Two of
// them end the process when they do. Every twentieth build has a regression.
func TestTwoHundredBuilds(t *testing.T) {
	const builds, retries = 200, 3
	random, suite, rates := rand.New(rand.NewPCG(18, 200)), &standIn{}, map[string]float64{}
	for i := range 60 {
		if suite.tests = append(suite.tests, fmt.Sprintf("file%02d test%d", i/5, i)); i%3 == 0 {
			rates[suite.tests[i]] = float64(1+i/3) / 100
		}
	}
	halting := []string{suite.tests[9], suite.tests[24]} // each is its file's last
	options := optionsFor(suite.project(t))
	options.Retry = retries
	var redWithout, redWith, regressions int
	for build := 1; build <= builds; build++ {
		broken, flaked := "", false
		if build%20 == 0 {
			broken, regressions = suite.tests[(10+build/20*17)%60], regressions+1 // some are flaky tests too
		}
		suite.outcome = func(test string, nth int) string {
			flakes := random.Float64() < rates[test]
			switch flaked = flaked || flakes; {
			case test == broken:
				return fail
			case slices.Contains(halting, test) && (flakes || broken != "" && nth == 1): // so that it hides the regression at first
				return halt
			case flakes:
				return fail
			}
			return ""
		}
		if err := os.RemoveAll(filepath.Join(options.Root, history.Folder)); err != nil { // it changes no status, and takes most of the time
			t.Fatal(err)
		}
		switch isRed := suite.build(t, options).Status != Pass; {
		case broken != "" && !isRed:
			t.Errorf("build %d passed, although %s is broken", build, broken)
		case broken == "" && flaked && isRed:
			redWith++
			fallthrough
		case broken == "" && flaked:
			redWithout++
		case broken == "" && isRed:
			t.Errorf("build %d failed, although no test did", build)
		}
	}
	t.Logf("red only from flakes: %d builds without retries, %d with %d; %d regressions", redWithout, redWith, retries, regressions)
	if redWithout < builds/2 || 100*redWith > 5*redWithout {
		t.Errorf("%d builds are red only from flakes, and %d without retries; want a fall of 95%%", redWith, redWithout)
	}
}
