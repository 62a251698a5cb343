package cypress

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed unsafetochaincommand.md
var unsafeToChainCommandPage string

var unsafeToChainCommand = &rule.Rule{
	ID:         "cypress/unsafe-to-chain-command",
	Summary:    "Command is chained after an action",
	Page:       unsafeToChainCommandPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Options:    func() any { return &chainOptions{} },
	Check:      checkUnsafeToChainCommand,
}

type chainOptions struct {
	Methods []string `yaml:"methods" json:"methods" doc:"Your own commands to treat as actions."`
}

func checkUnsafeToChainCommand(pass *rule.Pass) {
	actions := append([]string{
		"blur", "check", "clear", "click", "dblclick", "each", "focus", "rightclick", "screenshot", "scrollIntoView", "scrollTo",
		"select", "selectFile", "spread", "submit", "trigger", "type", "uncheck", "within",
	}, rule.Options[chainOptions](pass).Methods...)
	for action := range commands(pass, actions...) {
		next, name := action.Parent.CalledBy(), action.CalleeName()
		if next.Receiver() != action || !pass.Compat && (name == "clear" || name == "focus") && next.CalleeName() == "type" {
			continue
		}
		found := pass.Reportf(next.Focus(), "`%s` keeps the element from before `%s`, which may have rendered it anew", next.CalleeName(), name)
		found.Help = "start a new chain from `cy`"
	}
}
