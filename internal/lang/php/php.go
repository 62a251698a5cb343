// Package php is the frontend for PHPUnit, Pest, Codeception and PhpSpec tests.
package php

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/lower"
	"github.com/testvet/testvet/internal/workspace"
)

type frontend struct{ reader lang.Reader }

// New returns the frontend.
func New(parse lang.Parser) lang.Frontend {
	return frontend{lang.Reader{Parse: parse, Lower: lower.File}}
}

func (frontend) Handles(file string) bool { return strings.EqualFold(path.Ext(file), ".php") }

func (frontend) Classify(files *workspace.View, file string, named bool) lang.Verdict {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	isNamedAsTest := strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Cest") || strings.HasSuffix(stem, "Cept")
	settings := files.PHPUnitAround(path.Dir(file))
	isListed := settings.SuiteOf(file) != nil
	// The input of an end-to-end test may bring settings of its own.
	isInput := !isListed && isEndToEndFixture(settings, file) ||
		settings.Folder != "." && isEndToEndFixture(files.PHPUnitAround(path.Dir(settings.Folder)), file)
	switch {
	case strings.HasSuffix(stem, ".blade"):
		return lang.NotTest
	case isListed && isNamedAsTest && !isFixture(path.Join(settings.Folder, "phpunit.xml")) && !isInput:
		return lang.IsTest
	case strings.HasSuffix(stem, "Spec") && inFolder(file, "spec", "specs"):
		return lang.Maybe
	case isFixture(file), isInput:
		if named {
			return lang.Maybe
		}
		return lang.NotTest
	case isNamedAsTest && inTestFolder(file):
		return lang.IsTest
	case isNamedAsTest, named, inTestFolder(file), isListed:
		return lang.Maybe
	}
	return lang.NotTest
}

// isEndToEndFixture reports whether a file lies among .phpt tests, which run PHP files as their input.
func isEndToEndFixture(s *workspace.PHPUnit, file string) bool {
	for _, suite := range s.Suites {
		for _, directory := range suite.Directories {
			if directory.Suffix == ".phpt" && s.Holds(file, directory.Path) {
				return true
			}
		}
	}
	return false
}

func isFixture(file string) bool {
	return inFolder(file, "_files", "fixture", "fixtures", "stubs", "_data", "_output", "_generated")
}

func inTestFolder(file string) bool { return inFolder(file, "tests", "test", "testing") }

func inFolder(file string, names ...string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if slices.Contains(names, folder) {
			return true
		}
	}
	return false
}

func (frontend) Sniff(head string) bool {
	for _, sign := range []string{"function test", "@test", "#[Test", "TestCase", "Cest", "ObjectBehavior", "function it_", "\nit(", "\ntest(", "\ndescribe(", "\nbeforeEach(", "\nuses(", "\narch("} {
		if strings.Contains(head, sign) {
			return true
		}
	}
	// A long set-up can push the first test out of the head.
	for line := range strings.Lines(head) {
		if strings.Contains(line, " extends ") && strings.Contains(strings.ToLower(line), "test") {
			return true
		}
	}
	return false
}

func (f frontend) Load(files *workspace.View, src *source.File) (*model.File, error) {
	if lang.IsGenerated(src.Text) {
		return nil, nil
	}
	file, err := f.reader.Read(src)
	if err != nil {
		return nil, err
	}
	file.Dialect = newDialect(file, &loader{files: files, reader: f.reader, packages: files.Composers(path.Dir(src.Path))})
	return file, nil
}
