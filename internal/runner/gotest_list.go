package runner

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func missingProgram(name string) string {
	if _, err := exec.LookPath(name); err != nil {
		return name + " is not on the PATH; install it"
	}
	return ""
}

// listGoTests reads the sources, since `go test -list` would build them and run TestMain.
func listGoTests(tool *Tool, plan *planner) []member {
	var members []member
	for _, file := range plan.tree.Under(tool.Dir) {
		if !strings.HasSuffix(file, "_test.go") || goIgnores(tool.local(file)) || plan.tree.Upward(path.Dir(file), "go.mod") != tool.Config {
			continue
		}
		text := plan.tree.Text(file)
		tags, tier, builds := plan.tagsFor(file, text)
		if !builds {
			if tag := plan.unknownTag(file, text); tag != "" && plan.asked(file) && !slices.Contains(tool.IdleTags, tag) {
				tool.IdleTags = append(tool.IdleTags, tag)
			}
			continue
		}
		for _, name := range goTestNames(text) {
			members = append(members, member{file: file, test: name, group: strings.Join(tags, ","), tier: tier})
		}
	}
	if len(members) == 0 && len(tool.IdleTags) > 0 {
		plan.notice(tool.Config, "all its tests need a build tag (%s); add that to the tags of a tier under run.tiers in the config", strings.Join(tool.IdleTags, ", "))
	}
	return members
}

func goIgnores(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		return part == "testdata" || part == "vendor" || part != "." && (part[0] == '_' || part[0] == '.')
	})
}

// tagsFor finds the fewest known tags with which a file is built.
func (p *planner) tagsFor(file, text string) (tags []string, tier Tier, builds bool) {
	if p.builds(file, text, nil) {
		return nil, "", true
	}
	known := slices.DeleteFunc(constraintTags(text), func(tag string) bool { return p.tierOfTag(tag) == "" })
	for _, tag := range known {
		if p.builds(file, text, []string{tag}) {
			return []string{tag}, p.tierOfTag(tag), true
		}
		if p.tierOfTag(tag).rank() > tier.rank() {
			tier = p.tierOfTag(tag)
		}
	}
	return known, tier, p.builds(file, text, known)
}

func (p *planner) tierOfTag(tag string) Tier {
	for _, rule := range p.Tiers {
		if slices.Contains(rule.Tags, tag) {
			return Tier(rule.Tier)
		}
	}
	if tag == "integrationtest" || tag == "integrationtests" {
		return Integration
	}
	return tierOfLabel(tag)
}

// unknownTag names a tag of the project's own that keeps a file from being built here.
func (p *planner) unknownTag(file, text string) string {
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

func (p *planner) builds(file, text string, tags []string) bool {
	context := build.Default
	context.BuildTags = slices.Concat(tags, tagsIn(slices.Concat(strings.Fields(os.Getenv("GOFLAGS")), p.Args)))
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	matches, err := context.MatchFile(".", path.Base(file))
	return matches || err != nil // the compiler will say what is wrong
}

func tagsIn(arguments []string) []string {
	for i, argument := range arguments {
		name, value, hasValue := strings.Cut(argument, "=")
		if !hasValue && i+1 < len(arguments) {
			value = arguments[i+1]
		}
		if name == "-tags" || name == "--tags" {
			return strings.Split(value, ",")
		}
	}
	return nil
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

// goTestNames returns the functions that `go test` runs. A file that does not parse counts as
// a test, so that its package is built and the error reported.
func goTestNames(text string) []string {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	var names []string
	for _, declaration := range parsed.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && isGoTest(function.Name.Name) {
			names = append(names, function.Name.Name)
		}
	}
	if err != nil && len(names) == 0 {
		return []string{"Test"}
	}
	return names
}

func isGoTest(name string) bool {
	for _, prefix := range []string{"Test", "Example", "Fuzz"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			first, _ := utf8.DecodeRuneInString(rest)
			return name != "TestMain" && !unicode.IsLower(first)
		}
	}
	return false
}
