package testinglibrary

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

type reportedQuery struct {
	query tl.Call
	found *finding.Finding
}

// queryGroup is the queries that one fix must rewrite together.
type queryGroup struct {
	queries  []tl.Call
	findings []*finding.Finding
}

// groupQueries gathers queries with equal keys, in the order of their first use.
func groupQueries(reported []reportedQuery, key func(tl.Call) *model.Value) []*queryGroup {
	var groups []*queryGroup
	byKey := map[*model.Value]*queryGroup{}
	for _, one := range reported {
		group := byKey[key(one.query)]
		if group == nil {
			group = &queryGroup{}
			byKey[key(one.query)], groups = group, append(groups, group)
		}
		group.queries, group.findings = append(group.queries, one.query), append(group.findings, one.found)
	}
	return groups
}
