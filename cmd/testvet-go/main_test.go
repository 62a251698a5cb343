package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/lint"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"testvet-go": main})
}

// sample copies the module in which `// want RULE` marks what every driver finds, and
// `// typed RULE` what only those with types find. One file gets a byte order mark and CRLF.
func sample(t *testing.T) (root string, everywhere, typedOnly []string) {
	testenv.Integration(t, "go vet to visit every package that the sample imports")
	root = t.TempDir()
	if err := os.CopyFS(root, os.DirFS("../../testdata/hosts/parity")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"external_test.go", "garden_test.go"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err == nil && name == "external_test.go" {
			err = os.WriteFile(filepath.Join(root, name), []byte("\uFEFF"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		for index, line := range strings.Split(string(text), "\n") {
			if _, rule, ok := strings.Cut(line, "// want "); ok {
				everywhere = append(everywhere, fmt.Sprintf("%s:%d %s", name, index+1, rule))
			} else if _, rule, ok := strings.Cut(line, "// typed "); ok {
				typedOnly = append(typedOnly, fmt.Sprintf("%s:%d %s", name, index+1, rule))
			}
		}
	}
	return root, everywhere, typedOnly
}

// vet returns the lines that go vet prints, without folders.
func vet(t *testing.T, root string, flags ...string) []string {
	t.Helper()
	tool, err := exec.LookPath("testvet-go")
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command("go", slices.Concat([]string{"vet", "-vettool=" + tool}, flags, []string{"./..."})...)
	command.Dir = root
	output, err := command.CombinedOutput()
	found := regexp.MustCompile(`(?m)\w+\.go:\d+:\d+: .*$`).FindAllString(string(output), -1)
	if (err != nil) != (len(found) > 0) {
		t.Fatalf("go vet: %v\n%s", err, output)
	}
	return found
}

func places(lines []string) []string {
	place := regexp.MustCompile(`^(.*?:\d+):\d+: (\S+): .*`)
	var all []string
	for _, line := range lines {
		all = append(all, place.ReplaceAllString(line, "$1 $2"))
	}
	return sorted(all)
}

func sorted(lines []string) []string { return slices.Sorted(slices.Values(lines)) }

func TestTypedDriversFindWhatTheCommandFindsAndMore(t *testing.T) {
	root, everywhere, typedOnly := sample(t)
	linter, err := lint.New(lint.Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	result, err := linter.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var untyped []string
	for _, found := range result.Report.Findings {
		if at := found.Location; found.Level > finding.Note {
			untyped = append(untyped, fmt.Sprintf("%s:%d:%d: %s: %s; %s", at.File, at.Start.Line, at.Start.Column, found.Rule, found.Message, found.Help))
		}
	}
	if diff := cmp.Diff(sorted(everywhere), places(untyped)); diff != "" {
		t.Errorf("testvet lint:\n%s", diff)
	}
	typed := vet(t, root)
	beyond := slices.DeleteFunc(slices.Clone(typed), func(line string) bool { return slices.Contains(untyped, line) })
	if diff := cmp.Diff(sorted(typedOnly), places(beyond)); diff != "" {
		t.Errorf("go vet, beyond testvet lint:\n%s", diff)
	}
	if got, want := len(typed), len(everywhere)+len(typedOnly); got != want {
		t.Errorf("go vet has %d findings, want %d", got, want)
	}
}

func TestFlagsChooseTheRules(t *testing.T) {
	root, everywhere, _ := sample(t)
	want := slices.DeleteFunc(everywhere, func(place string) bool { return !strings.HasSuffix(place, "flaky/fixed-port") })
	got := places(vet(t, root, "-disable=flaky/*,design/no-assertion", "-enable=flaky/fixed-port"))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
