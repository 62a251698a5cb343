package snapshot

import (
	_ "embed"
	"path"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/snapshot"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed obsolete.md
var obsoletePage string

var obsolete = &rule.Rule{
	ID:         "snapshot/obsolete",
	Summary:    "Stored snapshot belongs to no test",
	Page:       obsoletePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS, model.PHP, model.Snapshots},
	Check:      checkObsolete,
}

func checkObsolete(pass *rule.Pass) {
	if pass.File.Lang == model.Snapshots {
		checkOrphan(pass)
		return
	}
	for _, stored := range rule.Shared(pass, snapshot.Of).Stored {
		if !stored.Obsolete {
			continue
		}
		cause := "no test in `" + path.Base(pass.File.Path()) + "` has that name"
		if stored.Test != nil {
			cause = "its test no longer takes it"
		}
		found := pass.ReportIn(stored.File, stored.Span, "snapshot %q is never compared: %s", stored.Name, cause)
		found.Help = "delete it, or run the tests with the runner's flag for updating snapshots"
	}
}

func checkOrphan(pass *rule.Pass) {
	if owner, span := snapshot.LostOwner(pass.File.Source, pass.File.Outside); owner != "" {
		found := pass.Reportf(span, "this file of snapshots is never compared: its test file, `%s`, is gone", path.Base(owner))
		found.Help = "delete the file, or move it along with its test"
	}
}
