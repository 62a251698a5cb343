package prove

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/node"
	"github.com/testvet/testvet/internal/workspace"
)

// typeChecker is TypeScript's compiler with one config.
type typeChecker struct {
	name, config string
	program      []string
	strangers    map[string]bool // files that it does not check
	known        map[string]int  // the errors that the project has as it is; nil until they are needed
}

// checkersOf returns those that may check a file: one for each config in the nearest folder that has any.
func (p *prover) checkersOf(f *file) (found []*typeChecker) {
	tree := p.job.Tree
	nearest := tree.Upward(path.Dir(f.Path()), "tsconfig.json")
	if f.Lang != model.JS || nearest == "" {
		return nil
	}
	dir := path.Dir(nearest)
	configs := runner.Those(tree.In(dir, "tsconfig.*.json"), func(config string) bool {
		name := path.Base(config)
		return strings.Contains(tree.Text(nearest), "references") && strings.Contains(tree.Text(nearest), name) || strings.Contains(name, "test") || strings.Contains(name, "spec")
	})
	for _, config := range append(configs, nearest) {
		if !strings.Contains(path.Ext(f.Path()), "ts") && !strings.Contains(tree.Text(config), "checkJs") && !strings.Contains(f.Source.Text, "@ts-check") {
			continue
		}
		for _, tool := range [][2]string{{"vue-tsc", "vue-tsc"}, {"typescript", "tsc"}, {"@typescript/native-preview", "tsgo"}} {
			if program := node.Program(tree, dir, tool[0], tool[1]); program != nil && p.checkers[config] == nil {
				p.checkers[config] = &typeChecker{name: tool[1], config: config, program: program, strangers: map[string]bool{}}
			}
		}
		if checker := p.checkers[config]; checker != nil && !checker.strangers[f.Path()] {
			found = append(found, checker)
		}
	}
	return found
}

// checkTypes blames a file's changes for the errors that the project did not have before.
func (k *confirmation) checkTypes(ctx context.Context) (faults []fault) {
	for pending := filesOf(k.changes); len(pending) > 0 && ctx.Err() == nil; {
		checkers := k.checkersOf(pending[0])
		if len(checkers) == 0 {
			pending = pending[1:]
			continue
		}
		checker := checkers[0]
		k.say("checking types with %s", checker.config)
		files := runner.Those(pending, func(f *file) bool { return slices.Contains(k.checkersOf(f), checker) })
		found, listed, err := k.compile(ctx, checker, k.overlay().Files)
		if err == nil && len(found) > 0 && checker.known == nil {
			unchanged := map[string][]byte{}
			for _, f := range k.files {
				unchanged[f.Path()] = []byte(f.Source.Text)
			}
			checker.known, _, err = k.compile(ctx, checker, unchanged)
		}
		for _, f := range files {
			if err == nil && !strings.Contains(listed, "/"+f.Path()+"\n") {
				checker.strangers[f.Path()] = true
				continue
			}
			f.typeCheck, pending = checker.name, runner.Those(pending, func(other *file) bool { return other != f })
			if err != nil {
				faults = append(faults, fault{reason: "the type check could not be run: " + headline(err.Error()), suspects: f.own(k.changes)})
			} else if news := checker.newErrors(f, found); len(news) > 0 {
				faults = append(faults, fault{reason: "the change fails the type check: " + headline(news[0]), suspects: f.own(k.changes)})
			}
		}
	}
	return faults
}

func (c *typeChecker) newErrors(f *file, found map[string]int) []string {
	return runner.Those(slices.Sorted(maps.Keys(found)), func(problem string) bool {
		return strings.HasPrefix(problem, f.Path()+": ") && found[problem] > c.known[problem]
	})
}

var typeError = lazy.Regexp(`(?m)^(.+)\(\d+,\d+\): error (TS\d+: .*)$`)

// compile counts the errors, without their positions, and lists the files that were checked.
func (p *prover) compile(ctx context.Context, checker *typeChecker, changed map[string][]byte) (found map[string]int, listed string, err error) {
	scratch, err := os.MkdirTemp("", "testvet-types-")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(scratch)
	// What lies above the root, such as a workspace's packages and configs, must be there too.
	top := workspace.Top(p.job.Tree.Root)
	root, _ := filepath.Rel(top, p.job.Tree.Root)
	standIns := map[string][]byte{}
	for file, text := range changed {
		standIns[filepath.Join(top, root, file)] = text
	}
	dir := path.Dir(checker.config)
	if err := mirror(top, filepath.Join(scratch, "tree"), standIns); err != nil {
		return nil, "", err
	}
	printed, err := p.pipe(ctx, filepath.Join(scratch, "tree", root, dir), slices.Concat(checker.program, []string{
		"--project", path.Base(checker.config), "--noEmit", "--emitDeclarationOnly", "false", "--incremental", "--tsBuildInfoFile", filepath.Join(scratch, "info"), "--pretty", "false", "--listFiles",
	}), "")
	printed, found = strings.ReplaceAll(strings.ReplaceAll(printed, "\r", ""), filepath.ToSlash(filepath.Join(scratch, "tree")), ""), map[string]int{}
	for _, match := range typeError().FindAllStringSubmatch(printed, -1) {
		found[path.Join(dir, match[1])+": "+match[2]]++
	}
	if strings.Contains(printed, "error TS") {
		err = nil
	}
	return found, printed, err
}

// mirror makes a folder of links to another's entries, but for the stand-ins and the folders on the way to them.
// A native compiler cannot be given an overlay in any other way.
func mirror(from, to string, standIns map[string][]byte) error {
	entries, err := os.ReadDir(from)
	if err = cmp.Or(err, os.Mkdir(to, 0o700)); err != nil {
		return err
	}
	files := slices.Collect(maps.Keys(standIns))
	for _, entry := range entries {
		original, copied := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch text, isChanged := standIns[original]; {
		case isChanged:
			err = os.WriteFile(copied, text, 0o600)
		case slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, original+string(filepath.Separator)) }):
			err = mirror(original, copied, standIns)
		default:
			err = os.Symlink(original, copied)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
