package design

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed internalmock.md
var internalMockPage string

var internalMock = &rule.Rule{
	ID:         "design/internal-mock",
	Summary:    "Test mocks one of the project's own modules",
	Page:       internalMockPage,
	Level:      finding.Note,
	Confidence: finding.Medium,
	Langs:      []model.Lang{model.JS},
	Check:      checkInternalMock,
}

func checkInternalMock(pass *rule.Pass) {
	for mock := range pass.File.With(model.MockModule) {
		if mock.Site == mock.At && pass.File.Dialect.IsOwnModule(pass.File, mock.Text) {
			found := pass.Reportf(mock.At.Focus(), "%q is the project's own code, so the test passes even when the real parts no longer fit together", mock.Text)
			found.Help = "mock at the boundary: the network, a package or the clock"
		}
	}
}
