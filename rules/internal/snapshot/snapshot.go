// Package snapshot holds the rules about snapshots that nobody can review, or that nothing reads.
package snapshot

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
)

// Rules is the family.
var Rules = []*rule.Rule{tooLarge, wholeComponent, tooMany, obsolete}

var withSnapshots = []model.Lang{model.JS, model.PHP}
