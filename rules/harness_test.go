package rules_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/project"
	"github.com/testvet/testvet/internal/workspace"
)

func filesUnder(t *testing.T, root string) []string {
	t.Helper()
	var files []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func read(t *testing.T, root, name string) *source.File {
	t.Helper()
	src, err := source.Read(filepath.Join(root, name), name, source.MaxCodeSize)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return src
}

// check runs one rule on one file of a project. The file is nil if it is no test.
// The nearest options.yml gives the rule's options, and a folder named compat turns that preset on.
func check(t *testing.T, r *rule.Rule, root string, src *source.File) (*model.File, []finding.Finding) {
	t.Helper()
	p := project.New(root, project.Options{Overlay: map[string]*source.File{src.Path: src}})
	view := p.Tree.Record()
	verdict := p.Classify(view, src.Path, false)
	if verdict == lang.NotTest || verdict == lang.Maybe && !p.Sniff(src.Path, src.Text) {
		return nil, nil
	}
	file, err := p.Load(view, src)
	if err != nil {
		t.Fatalf("%s: %v", src.Path, err)
	}
	if file == nil || verdict == lang.Maybe && len(file.Tests) == 0 {
		return nil, nil
	}
	enabled, compat := rule.Enabled{Rule: r}, false
	for _, folder := range workspace.Upwards(path.Dir(src.Path)) {
		compat = compat || path.Base(folder) == "compat"
		if options, err := view.Read(path.Join(folder, "options.yml")); err == nil && enabled.Options == nil {
			enabled.Options = r.Options()
			if err := yaml.Load([]byte(options.Text), enabled.Options, yaml.WithKnownFields()); err != nil {
				t.Fatalf("%s: %v", options.Path, err)
			}
		}
	}
	result := rule.Run(file, []rule.Enabled{enabled}, compat)
	for _, notice := range append(result.Notices, project.Notices(file)...) {
		t.Errorf("%s: %s", notice.File, notice.Message)
	}
	return file, result.Findings
}
