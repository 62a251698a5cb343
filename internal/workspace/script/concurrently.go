package script

import (
	"context"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/workspace"
)

var neverEnds = lazy.Regexp(`\b(?:start|dev|serve|server|preview|watch|wait-on)\b`)

// concurrent returns the commands that `concurrently` starts, or nil if they may need each other while they run.
func (w *walk) concurrent(words []string, f frame) (texts []string) {
	if ProgramName(words[0]) != "concurrently" || slices.ContainsFunc(words, neverEnds().MatchString) {
		return nil
	}
	for at := 1; at < len(words); at++ {
		flag, _, joined := strings.Cut(words[at], "=")
		manager, name, _ := strings.Cut(words[at], ":")
		switch {
		case slices.Contains([]string{"-n", "--names", "-c", "--prefix-colors", "-p", "--prefix", "-m", "--max-processes"}, flag):
			if !joined {
				at++
			}
		case slices.Contains([]string{"--kill-others-on-fail", "-g", "--group", "-r", "--raw", "--timings", "--no-color"}, flag):
		case strings.HasPrefix(flag, "-"), slices.Contains(finders, manager) && strings.Contains(name, "*") && strings.ContainsAny(name, "( "):
			return nil
		case !slices.Contains(finders, manager):
			texts = append(texts, words[at])
		case !strings.Contains(name, "*"):
			texts = append(texts, manager+" run "+name)
		default:
			for _, candidate := range Names(w.Tree, w.Tree.Upward(w.relative(f.dir), "package.json")) {
				if workspace.NameFits(candidate, name) {
					texts = append(texts, escape.Shell(manager, "run", candidate))
				}
			}
		}
	}
	return texts
}

// inTurn runs commands one after the other, and fails if any does.
func (w *walk) inTurn(ctx context.Context, texts []string, f frame) (failure error) {
	for _, text := range texts {
		if err := w.interpret(ctx, text, "", nil, f); failure == nil {
			failure = err
		}
	}
	return failure
}
