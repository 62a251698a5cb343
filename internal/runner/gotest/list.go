package gotest

import (
	"context"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/doc"
	"go/parser"
	"go/token"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/mod/modfile"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/workspace"
)

// List reads the sources, since `go test -list` would build them and run TestMain.
func (a Adapter) List(_ context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	var members []runner.Member
	p, ignored := sorter{a, plan}, ignoredBy(tool)
	for _, file := range plan.Tree.Under(tool.Dir) {
		if !strings.HasSuffix(file, "_test.go") || ignored(tool.Local(file)) || plan.Tree.Upward(path.Dir(file), "go.mod") != tool.Config {
			continue
		}
		text := plan.Tree.Text(file)
		tags, tier, isBuilt := p.tagsFor(file, text)
		if !isBuilt {
			if tag := p.unknownTag(file, text); tag != "" && plan.Asked(file) && !slices.Contains(tool.IdleTags, tag) {
				tool.IdleTags = append(tool.IdleTags, tag)
			}
			continue
		}
		for _, name := range testNames(text) {
			members = append(members, runner.Member{File: file, Test: name, Group: strings.Join(tags, ","), Tier: tier})
		}
	}
	if len(members) == 0 && len(tool.IdleTags) > 0 {
		plan.Notice(tool.Config, "all its tests need a build tag (%s); add that to the tags of a tier under run.tiers in the config", strings.Join(tool.IdleTags, ", "))
	}
	return members
}

// ignoredBy knows the paths that `./...` passes over.
func ignoredBy(tool *runner.Tool) func(file string) bool {
	var listed []*modfile.Ignore
	if module, err := modfile.ParseLax(tool.Config, []byte(tool.Tree.Text(tool.Config)), nil); err == nil {
		listed = module.Ignore
	}
	return func(file string) bool {
		return slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
			return part == "testdata" || part == "vendor" || part != "." && (part[0] == '_' || part[0] == '.')
		}) || slices.ContainsFunc(listed, func(ignore *modfile.Ignore) bool {
			return workspace.Within(file, path.Clean(ignore.Path)) || !strings.HasPrefix(ignore.Path, "./") && strings.Contains(file, "/"+ignore.Path+"/")
		})
	}
}

// sorter sorts files into tiers by their build tags.
type sorter struct {
	Adapter
	*runner.Planner
}

// Sort reads the tags of a test that a report names.
func (a Adapter) Sort(plan *runner.Planner, file, name string) runner.Member {
	function, _, _ := strings.Cut(name, "/")
	_, tier, _ := sorter{a, plan}.tagsFor(file, plan.Tree.Text(file))
	return runner.Member{File: file, Test: function, Tier: tier}
}

// tagsFor finds the fewest known tags with which a file is built.
func (p sorter) tagsFor(file, text string) (tags []string, tier runner.Tier, isBuilt bool) {
	if p.builds(file, text, nil) {
		return nil, "", true
	}
	known := slices.DeleteFunc(constraintTags(text), func(tag string) bool { return p.tierOfTag(tag) == "" })
	for _, tag := range known {
		if p.builds(file, text, []string{tag}) {
			return []string{tag}, p.tierOfTag(tag), true
		}
		if p.tierOfTag(tag).Rank() > tier.Rank() {
			tier = p.tierOfTag(tag)
		}
	}
	return known, tier, p.builds(file, text, known)
}

func (p sorter) tierOfTag(tag string) runner.Tier {
	for _, rule := range p.Tiers {
		if slices.Contains(rule.Tags, tag) {
			return runner.Tier(rule.Tier)
		}
	}
	if tag == "integrationtest" || tag == "integrationtests" {
		return runner.Integration
	}
	return runner.TierOfLabel(tag)
}

// unknownTag names a tag of the project's own that keeps a file from being built here.
func (p sorter) unknownTag(file, text string) string {
	const toolchain = " aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris unix wasip1 windows zos" +
		" 386 amd64 arm arm64 loong64 mips mipsle mips64 mips64le ppc64 ppc64le riscv64 s390x wasm cgo race gc gccgo ignore "
	own := slices.DeleteFunc(constraintTags(text), func(tag string) bool {
		return strings.Contains(toolchain, " "+tag+" ") || strings.HasPrefix(tag, "go1.") || strings.HasPrefix(tag, "goexperiment.")
	})
	if !p.builds(file, text, own) {
		return ""
	}
	for _, tag := range own {
		if p.tierOfTag(tag) == "" {
			return tag
		}
	}
	return ""
}

func (p sorter) builds(file, text string, tags []string) bool {
	return builds(p.buildContext(tags, false), file, text)
}

func builds(context build.Context, file, text string) bool {
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	matches, err := context.MatchFile(".", path.Base(file))
	return matches || err != nil // the compiler will say what is wrong
}

// constraintTags returns the tags that a file's //go:build line asks for.
func constraintTags(text string) []string {
	var tags []string
	var collect func(constraint.Expr)
	collect = func(expression constraint.Expr) {
		switch e := expression.(type) {
		case *constraint.TagExpr:
			tags = append(tags, e.Tag)
		case *constraint.AndExpr:
			collect(e.X)
			collect(e.Y)
		case *constraint.OrExpr:
			collect(e.X)
			collect(e.Y)
		}
	}
	for line := range strings.Lines(text) {
		if expression, err := constraint.Parse(strings.TrimSpace(line)); err == nil {
			collect(expression)
			break
		}
		if strings.HasPrefix(line, "package ") {
			break
		}
	}
	return tags
}

// testNames returns the functions that `go test` runs. A file that does not parse counts as
// a test, so that its package is built and the error reported.
func testNames(text string) []string {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments)
	var names []string
	for _, declaration := range parsed.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && isTest(function.Name.Name) {
			names = append(names, function.Name.Name)
		}
	}
	for _, example := range doc.Examples(parsed) {
		if example.Output != "" || example.EmptyOutput { // the others are only compiled
			names = append(names, "Example"+example.Name)
		}
	}
	if err != nil && len(names) == 0 {
		return []string{"Test"}
	}
	return names
}

func isTest(name string) bool {
	for _, prefix := range []string{"Test", "Fuzz"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			first, _ := utf8.DecodeRuneInString(rest)
			return name != "TestMain" && !unicode.IsLower(first)
		}
	}
	return false
}
