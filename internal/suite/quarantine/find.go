package quarantine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/suggest"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/suite/locate"
	"github.com/testvet/testvet/internal/workspace"
)

// Declared returns an entry for each test that the source under a path declares, and each that the history has there.
func Declared(ctx context.Context, root string, settings *config.Config, under string, records Records) (List, error) {
	var all List
	var mutex sync.Mutex
	linter, err := lint.New(lint.Options{Root: root, Config: settings, Rules: []rule.Enabled{}, Visit: func(file *model.File) {
		mutex.Lock()
		defer mutex.Unlock()
		for _, test := range file.Tests {
			all = append(all, &Entry{File: file.Path(), Name: locate.ReportedName(test)})
		}
	}})
	if err == nil {
		_, err = linter.Run(ctx, under)
	}
	for _, record := range records {
		if workspace.Within(record.File, under) && record.File != "" {
			all = append(all, &Entry{File: record.File, Name: record.ID.Name})
		}
	}
	return all.sorted(), err
}

// WithCases adds a name as a subtest or data set of each function that it starts with, since the source does not spell those out.
func (l List) WithCases(name string) List {
	all := slices.Clone(l)
	for _, entry := range l {
		if entry.Covers(entry.File, name) {
			all = append(all, &Entry{File: entry.File, Name: name})
		}
	}
	return all.sorted()
}

// NotFound is the error of Pick for a name that fits no test.
type NotFound struct{ message string }

func (e *NotFound) Error() string { return e.message }

// Pick returns the one test under a path that has a name: in full, or else as its own title.
func (l List) Pick(name, under string) (*Entry, error) {
	var names []string
	var whole, titled List
	for _, entry := range l {
		if !workspace.Within(entry.File, under) {
			continue
		}
		names = append(names, entry.Name)
		if entry.Is(entry.File, name) {
			whole = append(whole, entry)
		} else if full := strings.NewReplacer(" › ", " > ", "/", " > ").Replace(entry.Name); strings.HasSuffix(full, " > "+testid.Fold(name)) {
			titled = append(titled, entry)
		}
	}
	if whole == nil {
		whole = titled
	}
	switch len(whole) {
	case 0:
		return nil, &NotFound{fmt.Sprintf("no test is named %q%s", name, suggest.Hint(name, names))}
	case 1:
		return whole[0], nil
	}
	lines := []string{fmt.Sprintf("%d tests are named %q; give its file and its full name:", len(whole), name)}
	for _, entry := range whole[:min(len(whole), 10)] {
		lines = append(lines, entry.File+": "+entry.Name)
	}
	return nil, errors.New(strings.Join(lines, "\n"))
}
