package run

import (
	"os"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// reach is what a failure may have kept from running. To pass that failure, by a retry or a
// quarantine, would pass those tests unseen.
type reach int

const (
	nothing  reach = iota
	named          // the blocked tests, and what the plan has and no report does
	function       // also the rest of its Go function
	anything
)

// markStoppers gives each failure of a part its reach.
func (s *Session) markStoppers(p *part) {
	if len(failed(p.tests)) == 0 {
		return
	}
	general, blockers := s.reachOfAll(p), map[*Test]bool{}
	reported, last := map[string][]*Test{}, map[string]*Test{}
	for _, test := range p.tests {
		blockers[test.blockedBy] = true
		reported[test.File] = append(reported[test.File], test)
		if test.Status == results.Passed || test.Status == results.Failed {
			last[test.File] = test
		}
	}
	for _, test := range failed(p.tests) {
		switch test.stopped = general; {
		case p.saved != nil || general == anything:
		case test.ofRunner, test.crashed() && (p.job == nil || p.isFiltered() || p.traits.Isolation != runner.PerPackage):
			test.stopped = anything
		case p.traits.Isolation == runner.PerPackage && strings.Contains(test.Name, "/") && (test.crashed() || s.hidesPartOfFunction(test)):
			test.stopped = function
		case p.traits.Isolation != runner.PerPackage && last[test.File] == test && !p.isFiltered() && s.lacksTests(test.File, reported[test.File]):
			test.stopped = anything
		case blockers[test]:
			test.stopped = named
		}
	}
}

func (s *Session) reachOfAll(p *part) reach {
	isOrphan := func(test *Test) bool { return test.Status == results.Blocked && test.blockedBy == nil }
	switch {
	case p.saved != nil && !p.saved.Stopped && !p.cutShort:
		return nothing
	case p.saved != nil, p.cutShort, s.stopsAtFailure(p.job):
		return anything
	case p.traits.Isolation != runner.PerPackage && len(p.unreached()) > 0: // only a runner that gave up leaves out files
		return anything
	case slices.ContainsFunc(p.tests, isOrphan):
		return named
	}
	return nothing
}

func (p *part) isFiltered() bool { return p.job != nil && p.job.Uses(p.traits.Filters...) }

// unreached returns what was planned, and is still in no report because something failed.
func (p *part) unreached() (members []runner.Member) {
	if len(p.absent) == 0 {
		return nil
	}
	seen := runner.SetOf(runner.Distinct(p.attempts, p.job.KeyOf))
	for _, absence := range p.absent {
		if absence.Blocked && !seen[absence.Key()] {
			members = append(members, absence.Member)
		}
	}
	return members
}

func crashed(attempt results.Attempt) bool {
	return attempt.Unfinished || slices.ContainsFunc(attempt.Failures, func(failure results.Failure) bool {
		return strings.HasPrefix(failure.Message, "panic: ") || strings.HasPrefix(failure.Message, "fatal error: ")
	})
}

func (t *Test) crashed() bool {
	return slices.ContainsFunc(t.attempts, func(attempt *results.Attempt) bool { return crashed(*attempt) })
}

var (
	bailSetting = lazy.Regexp(`(?i)\b(?:bail|stop-?on-?(?:failure|error|defect)|fail[-_]?fast|max-?fail(?:ures)?|exitfirst)\b["']?[ :=]*["']?(\w*)|(?:addopts|ADDOPTS)\b.*[\s"'=]-[a-z]*x`)
	skipWord    = lazy.Regexp(`(?i)skip|todo|only|\bx(?:it|test|describe)\b|\b(?:run|it|test|describe)If|incomplete|pending|requires|depends|fixme`)
	asksOutcome = lazy.Regexp(`(?:\bif|\breturn|[=!&|,(])\s*(?:t|tt|s|suite)\.Run\(|\.Failed\(\) \{\s*(?:return|break|\w+\.(?:FailNow|Fatal|Skip))`)
)

// stopsAtFailure reports whether a runner is told to give up after some failures, which no report says.
func (s *Session) stopsAtFailure(job *runner.Job) bool {
	if job == nil {
		return false
	}
	options := runner.Those(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return strings.HasSuffix(name, "FLAGS") || strings.HasSuffix(name, "OPTS") || strings.HasSuffix(name, "OPTIONS")
	})
	if options = append(options, job.Command(nil, slices.Concat(job.Flags.Words(), job.Args)...).String()); !job.Traits().Opaque && job.Traits().Isolation != runner.PerPackage {
		options = append(options, s.tree.Text(job.Config))
	}
	return job.Uses("-x", "-b") || slices.ContainsFunc(bailSetting().FindAllStringSubmatch(strings.Join(options, "\n"), -1), func(match []string) bool {
		return match[1] != "0" && match[1] != "false"
	})
}

// lacksTests reports whether a file declares more tests than ran or had cause to be skipped.
func (s *Session) lacksTests(file string, reported []*Test) bool {
	parsed := s.index.Model(file)
	if parsed == nil {
		return false
	}
	active := runner.Those(parsed.Tests, func(test *model.Block) bool { return !test.Inherits(model.Skip | model.Todo) })
	return len(reported) < len(active) || reported[len(reported)-1].Status == results.Skipped && !skipWord().MatchString(parsed.Source.Text)
}

// hidesPartOfFunction reports whether a subtest's function failed too, or may have ended because of it.
func (s *Session) hidesPartOfFunction(test *Test) bool {
	for _, attempt := range test.attempts {
		for _, outer := range attempt.Failures[min(1, len(attempt.Failures)):] {
			if slices.ContainsFunc(append([]results.Failure{outer}, outer.Logged...), func(entry results.Failure) bool { return len(entry.Stack) > 0 && !s.isOnlyLogged(entry) }) {
				return true
			}
		}
	}
	text := s.index.Source(test.File)
	return text != nil && asksOutcome().MatchString(text.Text)
}
