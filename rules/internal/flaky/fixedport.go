package flaky

import (
	_ "embed"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed fixedport.md
var fixedPortPage string

var fixedPort = &rule.Rule{
	ID:         "flaky/fixed-port",
	Summary:    "Test listens on a fixed port",
	Page:       fixedPortPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Check:      checkFixedPort,
}

func checkFixedPort(pass *rule.Pass) {
	var last *model.Value
	warned := false
	for listen := range executed(pass.File, model.Listen) {
		port := portOf(listen.Text)
		if port == 0 || listen.At == last {
			continue
		}
		if task := listen.In.Owner(); !feedsTests(listen) && (task.Role != model.Background || !task.Parent.IsStep()) {
			continue
		}
		last = listen.At
		found := pass.Reportf(listen.At.Focus(), "`%s` listens on the fixed port %d, which another test or program may hold", listen.At.Label(), port)
		found.Help = "use " + advice(pass, listen, model.Listen)
		rule.Weigh(found, isAllotted(listen), rule.Doubt("the project allots its ports in one table, so its own tests do not collide"))
		rule.Weigh(found, warned, rule.Minor("fixed ports are this file's habit, of which its first gives warning"))
		warned = warned || found.Level > finding.Note
		relateSite(found, listen, "the port is bound here")
	}
}

// isAllotted reports whether a port is an entry of a table of several, in a file that the tests share.
func isAllotted(listen *model.Event) bool {
	const several = 4
	port := listen.OperandOf(listen.Site)
	if !port.Is(model.Member) {
		return false
	}
	table := listen.In.File.Origin(port.X).Value
	return table.Is(model.Record) && table.File() != listen.In.File && len(table.Args) >= several &&
		!slices.ContainsFunc(table.Args, func(entry *model.Value) bool { return entry.X.Is(model.String) })
}

// portOf returns the port that an address ends with, or 0.
func portOf(address string) uint64 {
	if _, err := netip.ParseAddr(address); err == nil {
		return 0 // the end of ::1 is no port
	}
	port, err := strconv.ParseUint(address[strings.LastIndexByte(address, ':')+1:], 10, 16)
	if err != nil {
		return 0
	}
	return port
}
