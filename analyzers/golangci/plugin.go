// Package golangci registers testvet as a golangci-lint module plugin. Import it for that effect,
// as .custom-gcl.yml does.
package golangci

import (
	"fmt"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/testvet/testvet/analyzers"
)

func init() { register.Plugin("testvet", newPlugin) }

// plugin never reads .testvet.yml: golangci-lint would not notice a change to it, and would
// go on serving results from its cache.
type plugin struct{ analyzer *analysis.Analyzer }

func newPlugin(raw any) (register.LinterPlugin, error) {
	settings, err := register.DecodeSettings[analyzers.Settings](raw)
	if err != nil {
		return nil, fmt.Errorf("%w; .golangci.example.yml shows testvet's settings", err)
	}
	analyzer, err := analyzers.New(settings)
	if err != nil {
		return nil, err
	}
	// golangci-lint applies //nolint itself, and its nolintlint would call a comment unused that we had applied.
	return plugin{analyzer}, analyzer.Flags.Set("nolint", "false")
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{p.analyzer}, nil
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
