package health

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/php"
)

// rewrite returns the fix that replaces import paths in a test file. around is a regular expression
// for such a path in its place, with %s for the path.
func (p project) rewrite(file, around string, moves map[string]string) *Fix {
	if len(moves) == 0 {
		return nil
	}
	var changes []string
	for _, old := range slices.Sorted(maps.Keys(moves)) {
		changes = append(changes, old+" to "+moves[old])
	}
	return &Fix{
		Title: fmt.Sprintf("change the import of %s in %s", strings.Join(changes, " and "), file),
		Apply: func(context.Context, Ask) (string, error) {
			if real, err := filepath.EvalSymlinks(p.Abs(file)); err != nil || !strings.HasPrefix(real, p.Root+string(filepath.Separator)) {
				return "", fmt.Errorf("%s is not a file of the project", file)
			}
			saved, err := os.ReadFile(p.Abs(file))
			if err != nil {
				return "", err
			}
			for old, next := range moves {
				saved = regexp.MustCompile(fmt.Sprintf(around, regexp.QuoteMeta(old))).ReplaceAllFunc(saved, func(found []byte) []byte {
					return bytes.Replace(found, []byte(old), []byte(next), 1)
				})
			}
			return "", atomicfile.Write(p.Abs(file), saved)
		},
	}
}

const scriptImport = `(?:\bfrom|\bimport|\b(?:import|require|mock|doMock|unmock|requireActual|importActual)\()\s*["']%s["']`

var relativeImport = lazy.Regexp(fmt.Sprintf(scriptImport, `(\.\.?/[^"'?]+)`))

// moduleName drops what an import may leave out or spell otherwise: the extension and "/index".
func moduleName(file string) string {
	if scriptExtension().MatchString(file) {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return strings.TrimSuffix(file, "/index")
}

var scriptExtension = lazy.Regexp(`\.(?:[cm]?[jt]s|[jt]sx)$`)

// movedScriptFix points each relative import that leads nowhere to the one module that ends in
// the same path, or else has the same name.
func (p project) movedScriptFix(file string) *Fix {
	modules := map[string]bool{}
	for _, other := range p.Under(".") {
		modules[moduleName(other)] = true
	}
	moves := map[string]string{}
	for _, match := range relativeImport().FindAllStringSubmatch(p.Text(file), -1) {
		written := match[1]
		target := path.Join(path.Dir(file), written)
		if modules[moduleName(target)] || p.Exists(target) {
			continue
		}
		tail := moduleName(strings.TrimLeft(written, "./"))
		found := ending(modules, tail)
		if len(found) == 0 {
			found = ending(modules, path.Base(tail))
		}
		if len(found) != 1 {
			continue
		}
		if relative, err := filepath.Rel(path.Dir(file), found[0]); err == nil {
			next := filepath.ToSlash(relative) + strings.TrimPrefix(written, moduleName(written))
			if !strings.HasPrefix(next, "../") {
				next = "./" + next
			}
			moves[written] = next
		}
	}
	return p.rewrite(file, scriptImport, moves)
}

func ending(paths map[string]bool, tail string) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(paths)), func(each string) bool { return !strings.HasSuffix("/"+each, "/"+tail) })
}

func (p project) movedPackageFix(file, module, missing string) *Fix {
	packages := map[string]bool{}
	for _, other := range p.Under(p.dir) {
		if path.Ext(other) == ".go" && !strings.HasSuffix(other, "_test.go") {
			packages[path.Dir(other)] = true
		}
	}
	found := ending(packages, path.Base(missing))
	if len(found) != 1 || !strings.HasSuffix(file, "_test.go") || !strings.Contains(p.Text(file), `"`+missing+`"`) {
		return nil
	}
	return p.rewrite(file, `"%s"`, map[string]string{missing: path.Join(module, strings.TrimPrefix(found[0], p.dir))})
}

func (p project) movedClassFix(file, missing string) *Fix {
	const use = `\buse\s+%s[;\s]`
	class := missing[strings.LastIndexByte(missing, '\\')+1:]
	found := p.Named(class + ".php")
	if len(found) != 1 || !regexp.MustCompile(fmt.Sprintf(use, regexp.QuoteMeta(missing))).MatchString(p.Text(file)) {
		return nil
	}
	if next := php.ClassOf(p.Tree, found[0]); next != missing {
		return p.rewrite(file, use, map[string]string{missing: next})
	}
	return nil
}
