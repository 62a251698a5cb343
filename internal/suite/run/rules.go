package run

import "github.com/testvet/testvet/internal/base/finding"

func newRule(id string, level finding.Level, summary, page string) finding.Rule {
	return finding.Rule{ID: id, Level: level, Confidence: finding.High, Summary: summary, Page: summary + ".\n\n" + page + "\n"}
}

func testRules() []finding.Rule {
	return []finding.Rule{
		newRule("run/feature", finding.Error, "A test found the feature misbehaving",
			"The test got to what it checks, and the check failed, the application threw, or time ran out. "+
				"Fix the application, unless the requirement has changed."),
		newRule("run/prerequisite", finding.Error, "Setup, login or navigation failed, so the feature was not tested",
			"The test ended before it got to its feature, which may work or not. Fix the step that it depends on, then run it again. "+
				"`testvet debt list` shows what else that step blocks."),
		newRule("run/test-invalid", finding.Error, "The test itself is broken",
			"It does not load, or uses a name, mock or fixture that does not exist. It says nothing about the application until it is corrected."),
		newRule("run/environment", finding.Error, "The environment kept a test from running",
			"A port, service, browser, file or variable was not as the test needs it, or the runner itself failed. "+
				"`run.recovery` in the config can name a command for each kind, which is run once before a retry."),
		newRule("run/flaky", finding.Warning, "A test failed, then passed on a retry",
			"The same code gave both outcomes. Lint findings inside the test are listed as related places, since they are the likely causes."),
		newRule("run/quarantined", finding.Note, "A quarantined test failed",
			"It does not fail the run until its entry ends. `testvet quarantine list` shows the entries and their owners."),
	}
}

func coverageRules() []finding.Rule {
	return []finding.Rule{
		newRule("coverage/below-threshold", finding.Error, "Coverage is below the configured threshold",
			"The thresholds are under `run.coverage` in the config. A figure that was not measured does not meet its threshold."),
		newRule("coverage/uncovered-change", finding.Note, "No test reaches a changed line",
			"These lines changed since the revision given with `--new-from-rev`, and no test of this run executed them."),
	}
}

func mutationRule() finding.Rule {
	return newRule("mutation/survivor", finding.Note, "No test noticed a deliberate change to the code",
		"A mutation tool changed this line and all tests still passed. Add an assertion that the change would break.")
}
