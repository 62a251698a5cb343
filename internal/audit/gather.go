package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/audit/stack"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lang/js/reach"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/rules"
	"github.com/testvet/testvet/treesitter"
)

// gatherer collects the evidence.
type gatherer struct {
	report     *Report
	root, home string // they differ in a worktree
	config     *config.Config
	linter     *lint.Linter
	files      *workspace.View
	tree       *workspace.Tree
	stack      *stack.Stack
	graded     map[*workspace.Package]*tools
	owners     map[string]*workspace.Package // by file
}

func (g *gatherer) gather(ctx context.Context) (*subject, error) {
	if err := g.open(ctx); err != nil {
		return nil, err
	}
	s := &subject{options: g.report.Options, found: map[string][]finding.Finding{}, text: g.texts()}
	if s.packages = g.choosePackages(); len(s.packages) == 0 {
		return s, nil
	}
	result, err := g.linter.Run(ctx, g.report.Dir)
	if err != nil {
		return nil, err
	}
	for _, file := range result.Files {
		g.take(s, file)
	}
	if rest := slices.DeleteFunc(slices.Clone(s.packages), func(p *tools) bool { return p.testFiles == 0 && g.shipsNothing(p) }); len(rest) > 0 {
		s.packages = rest
	}
	for _, p := range s.packages {
		p.read(g.tree)
	}
	s.endToEnd, s.outerSuite = findEndToEnd(g.stack.Packages, g.report.Dir), endToEndOutside(g.tree, g.report.Dir)
	g.findComponents(s)
	if s.options.WithRun {
		g.runTests(ctx, s)
	}
	return s, nil
}

func (g *gatherer) open(ctx context.Context) error {
	dir := g.report.Dir
	file, err := config.Find(g.root, filepath.Join(g.root, filepath.FromSlash(dir)))
	if err == nil {
		g.config, err = config.Load(g.root, file)
	}
	if err == nil {
		g.linter, err = lint.New(lint.Options{Root: g.root, Config: g.config, Rules: lintRules(g.report.Options), KeepIgnored: true})
	}
	if err != nil {
		return err
	}
	g.tree = g.linter.Project.Tree
	g.report.notice(g.tree.Scan(ctx, ".")...)
	g.report.notice(g.tree.Scan(ctx, dir)...) // the folder may be one that the listing skips
	g.files, g.stack = g.tree.Record(), stack.Open(g.tree)
	own := g.stack.Packages.At(dir)
	switch {
	case own != nil && own.Fault != nil:
		return fmt.Errorf("%s: %w", own.File, own.Fault)
	case own == nil:
		hint := "run the audit in a JavaScript project, or name its folder"
		if below := g.stack.Packages.Under(dir); len(below) > 0 {
			hint = "name a package's folder, such as " + below[0].Folder
		} else if g.root != g.home {
			hint = "--worktree sees only what is committed"
		}
		return fmt.Errorf("there is no package.json in %s; %s", g.report.Options.Dir, hint)
	}
	return nil
}

// lintRules returns the rules on which the checks rest, whatever the project's own choice is.
func lintRules(options Options) []rule.Enabled {
	settings := map[string]string{
		ruleTooLarge: fmt.Sprintf(`{"max-lines": %d}`, options.Thresholds.SnapshotLines),
		rulePresence: `{"absence": false}`, ruleExplicit: `{"includeFindQueries": false}`,
		ruleSelector: `{"only": ["querySelector", "querySelectorAll"]}`, ruleCrowdedWait: `{"anySubject": true}`, ruleTooMany: `{"max-in-file": 10}`,
		ruleFixedWait: "", ruleLeakedState: "", ruleSharedState: "", ruleWhole: "", ruleRole: "", ruleEmptyWait: "", rulePriority: "", ruleTitle: "",
		ruleUtility: "", ruleMock: "", ruleScreen: "", ruleViewName: "", ruleFindBy: "", ruleSideEffects: "", ruleAct: "", ruleCleanup: "",
	}
	enabled := []rule.Enabled{{Rule: counting()}}
	for _, r := range rules.All() {
		if setting, wanted := settings[r.ID]; wanted {
			on := rule.Enabled{Rule: r}
			if setting != "" {
				on.Options = r.Options()
				if err := json.Unmarshal([]byte(setting), on.Options); err != nil {
					panic(err) // the settings above are wrong
				}
			}
			enabled = append(enabled, on)
		}
	}
	return enabled
}

// take adds a test file's findings. End-to-end specs count in whichever package they are.
func (g *gatherer) take(s *subject, result *lint.FileResult) {
	file, p := testFile{path: result.Path, tests: result.Tests}, g.graded[g.owner(result.Path)]
	file.endToEnd = result.Counts[countEndToEnd] > 0
	if !isScript(result.Path) || strings.Contains(result.Path, "fixtures__/") {
		return
	}
	if p == nil && (!file.endToEnd || isSample(path.Dir(result.Path), g.report.Dir)) {
		if result.Tests > 0 {
			g.report.LeftOut = append(g.report.LeftOut, result.Path)
		}
		return
	}
	g.report.notice(result.Notices...)
	if len(result.Notices) > 0 {
		s.unread = append(s.unread, result.Path)
	}
	if !result.IsTest || result.Tests == 0 && len(result.Findings) == 0 && strings.Contains(result.Path, "__tests__/") {
		return
	}
	if s.files = append(s.files, file); file.endToEnd && result.Counts[countMounts] == 0 && !isSetupProject(file.path) {
		s.specs = append(s.specs, file.path)
	}
	for _, found := range result.Findings {
		// A note of these rules is a doubt, or a query that could not be named.
		if doubtful := found.Level == finding.Note && (found.Rule == rulePriority || strings.HasPrefix(found.Rule, "flaky/")); !doubtful {
			s.found[found.Rule] = append(s.found[found.Rule], found)
		}
	}
	if p != nil && file.endToEnd {
		p.hasSpecs = true
	} else if p != nil {
		p.testFiles, p.testvetFile = p.testFiles+1, file.path
		p.importsJestDOM = p.importsJestDOM || result.Counts[countJestDOM] > 0
		p.usesQueries = p.usesQueries || result.Counts[countLibrary] > 0
		p.firesEvents = p.firesEvents || slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == countFireEvent })
	}
}

// isSetupProject reports whether a Playwright file is named as one that prepares for the specs.
func isSetupProject(file string) bool {
	return slices.Contains([]string{".setup", ".teardown"}, path.Ext(strings.TrimSuffix(file, path.Ext(file))))
}

func (g *gatherer) findComponents(s *subject) {
	var tests []string
	for _, file := range s.files {
		tests = append(tests, file.path)
	}
	slices.Sort(tests)
	sources := slices.DeleteFunc(slices.Clone(g.tree.Under(g.report.Dir)), func(file string) bool {
		return !isScript(file) || !slices.Contains(s.packages, g.graded[g.owner(file)]) || g.config.Exclude.Match(file)
	})
	inPackage := func(file string) string { return strings.TrimPrefix(file, g.owner(file).Folder+"/") }
	s.components = findComponents(reach.Graph{Files: g.files, Parse: treesitter.Parse}, sources, tests, inPackage)
	if graph := g.report.Graph; graph != nil {
		for i := range s.components {
			s.components[i].Centrality = graph.centrality[s.components[i].Path]
		}
	}
}

func (g *gatherer) runTests(ctx context.Context, s *subject) {
	if g.root != g.home {
		for _, p := range g.stack.Packages.Under(".") {
			lendModules(g.home, g.root, p.Folder)
		}
	}
	var notices []finding.Notice
	s.run, notices = s.runTests(ctx, g.root, g.report.Dir)
	g.report.Notices = append(g.report.Notices, notices...)
	for i := range s.components {
		// An import is not a test: a module may be loaded and never rendered.
		if executed, measured := s.run.Executed[s.components[i].Path]; measured {
			s.components[i].reached = executed
		}
	}
}

// texts returns a reader that keeps the few files from which samples are taken.
func (g *gatherer) texts() func(string) *source.File {
	kept := map[string]*source.File{}
	return func(name string) *source.File {
		if kept[name] == nil {
			if kept[name], _ = g.files.Read(name); kept[name] == nil {
				kept[name] = &source.File{Path: name}
			}
		}
		return kept[name]
	}
}
