package affected

import (
	"fmt"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/workspace"
)

var (
	declaresClass = lazy.Regexp(`(?m)^[\s\w<?]*?\b(?:class|interface|trait|enum)\s+(\w+)`)
	identifier    = lazy.Regexp(`[A-Za-z_]\w*`)
	includes      = lazy.Regexp(`(?m)(?:^|[=;{(]|return|<\?php)\s*@?(?:include|require)(?:_once)?\b([^;\n]*);`)
	includedFile  = lazy.Regexp(`^[^$]*?([\w.-]+\.php)['"][\s)]*$`)
	buildsNames   = lazy.Regexp(`\bnew\s+[$(]|\$\w+::[^c]|__NAMESPACE__|\\\\['"]\s*\.|\\\\\{?\$|\b(?:ReflectionClass|unserialize|glob|scandir|exec|shell_exec|passthru|proc_open)\s*\(|DirectoryIterator|\.(?:neon|ya?ml|xml)['"]`)
	bootsApp      = lazy.Regexp(`\b(?:Illuminate|Orchestra|Codeception|Cake|CodeIgniter|Drupal|Laminas|Magento|Nette|Slim|Spiral|DI|[Yy]ii\w*|Symfony\\(?:Bundle|Component\\(?:Process|Finder|HttpKernel|DependencyInjection)))\\|\bWP_UnitTestCase|(?:localhost|127\.0\.0\.1):\d`)
)

// readClasses maps names to files, without their namespaces: a class by its name and by that of its file.
func (g *graph) readClasses() map[string][]string {
	if g.classes != nil {
		return g.classes
	}
	g.classes = map[string][]string{}
	for _, file := range runner.Those(g.tree.Under("."), func(file string) bool { return languageOf(file) == php }) {
		names := []string{path.Base(file)}
		for _, match := range declaresClass().FindAllStringSubmatch(g.tree.Text(file), -1) {
			names = append(names, match[1], strings.TrimSuffix(path.Base(file), ".php"))
		}
		for name := range runner.SetOf(names) {
			g.classes[name] = append(g.classes[name], file)
		}
	}
	return g.classes
}

func (g *graph) classesIn(text string) (files []string) {
	classes := g.readClasses()
	for name := range runner.SetOf(identifier().FindAllString(text, -1)) {
		files = append(files, classes[name]...)
	}
	return files
}

func (g *graph) phpUses(file, text string) []string {
	used := g.classesIn(text)
	text = commentLine().ReplaceAllString(text, "")
	if found := bootsApp().FindString(text); found != "" {
		g.doubt(file, fmt.Sprintf("may start the application (%s)", strings.TrimSuffix(found, `\`)))
	} else if buildsNames().MatchString(text) {
		g.doubt(file, "finds classes or files as it runs")
	}
	for _, match := range includes().FindAllStringSubmatch(text, -1) {
		if named := includedFile().FindStringSubmatch(match[1]); named != nil {
			used = append(used, g.classes[named[1]]...)
		} else {
			g.doubt(file, "includes a computed name")
		}
	}
	return used
}

// phpSetup returns what Composer and the runner load before any test, and the classes that the config names.
func (g *graph) phpSetup(job *runner.Job, config string) []string {
	files := runner.Those(g.tree.Named("Pest.php", "_bootstrap.php", "Helpers.php", "Expectations.php", "Datasets.php"), func(file string) bool { return workspace.Within(file, job.Dir) })
	for _, composer := range g.view.Composers(job.Dir) {
		for _, name := range workspace.Strings(workspace.Dig(g.view.JSON(composer.File), "autoload", "files")) {
			files = append(files, path.Join(path.Dir(composer.File), name))
		}
		files = append(files, composer.TestFiles...)
	}
	files = append(files, runner.Those(g.tree.Under(job.Dir), func(file string) bool { return inFolder(file, "Datasets") })...)
	return append(files, runner.Those(g.classesIn(config), func(file string) bool { return !g.tests[file] })...)
}
