package classify

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/workspace"
)

var (
	missingModule = lazy.Regexp(`Cannot find (?:module|package) '([^']+)'|Failed to (?:resolve import|load url) "?([^"\s]+)|Could not (?:locate module|resolve) "?([^"\s]+)|` +
		`no required module provides package (\S+?);|package (\S+) is not in (?:std|GOROOT)|cannot find package "([^"]+)"|No module named '([^']+)'|` +
		`(?:Class|Interface|Trait) ["']([^"']+)["'] not found|Failed opening required '([^']+)'`)
	importer = lazy.Regexp(`(?m)(?:imported from |" from "|' from ')([^'"\n]+)`)
)

// MissingImport returns the module, package or class that a failure says cannot be found, or "".
func MissingImport(failure results.Failure) string {
	return submatch(missingModule().FindStringSubmatch(failure.Message))
}

// importingLine finds the import that a runner reported without a position.
func (e *evidence) importingLine() []results.Frame {
	missing, text := MissingImport(e.Failure), e.Sources.Source(e.File)
	if from := filepath.ToSlash(submatch(importer().FindStringSubmatch(e.message))); from != "" && !strings.HasSuffix(from, e.File) {
		for text = nil; text == nil && from != ""; _, from, _ = strings.Cut(from, "/") {
			text = e.Sources.Source(from) // the path may be absolute
		}
	}
	if missing == "" || text == nil {
		return nil
	}
	return []results.Frame{{File: text.Path, Line: lineQuoting(text, missing)}}
}

// importOf returns the line on which the test's file imports another, or 0. A runner's stack ends at the other.
func (e *evidence) importOf(file string) int {
	if text := e.Sources.Source(e.File); text != nil {
		return lineQuoting(text, file)
	}
	return 0
}

// lineQuoting returns the first line that has a module's name in quotes, or 0.
func lineQuoting(text *source.File, module string) int {
	name := strings.TrimSuffix(path.Base(filepath.ToSlash(module)), path.Ext(module))
	for line := 1; line <= text.LineCount(); line++ {
		if _, quoted, found := strings.Cut(strings.ReplaceAll(text.Slice(text.Line(line)), `"`, "'"), "'"); found && strings.Contains(quoted, name) {
			return line
		}
	}
	return 0
}

// uninstalledPackage returns the package that cannot be imported although package.json lists it, or "".
func (e *evidence) uninstalledPackage() string {
	name := packageName().FindString(MissingImport(e.Failure))
	if name == "" || isAssertion(e.Failure) {
		return ""
	}
	listed := false
	for _, folder := range workspace.Upwards(path.Dir(e.File)) {
		if e.Sources.Source(path.Join(folder, "node_modules", name, "package.json")) != nil {
			return ""
		}
		if text := e.Sources.Source(path.Join(folder, "package.json")); text != nil {
			listed = listed || workspace.DecodeManifest(text.Path, text.Text).Needs(name)
		}
	}
	if !listed {
		return ""
	}
	return name
}

var packageName = lazy.Regexp(`^(?:@[\w.-]+/)?\w[\w.-]*`)
