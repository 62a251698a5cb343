package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

func detectPHP(tree *Tree) []*Tool {
	var tools []*Tool
	folders := distinct(tree.Named("phpunit*.xml", "phpunit*.xml.dist", "codeception*.yml"), path.Dir)
	slices.SortStableFunc(folders, func(a, b string) int { return len(a) - len(b) }) // a root config gathers its packages' suites
	for _, folder := range folders {
		var composer struct {
			Require    map[string]string
			RequireDev map[string]string `json:"require-dev"`
		}
		manifest := tree.Upward(folder, "composer.json")
		_ = json.Unmarshal([]byte(tree.Text(manifest)), &composer) // without it, the config files decide
		needs := func(name string) bool { return composer.Require[name]+composer.RequireDev[name] != "" }
		add := func(runner Name, config string, driver driver, program ...string) {
			tool := &Tool{Runner: runner, Root: tree.Root, Dir: folder, Config: config, Stack: "php", driver: driver}
			installPHP(tree, tool, manifest, program)
			tools = append(tools, tool)
		}
		config := tree.First(folder, "phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")
		if needs("laravel/dusk") && tree.Exists(path.Join(folder, "artisan")) {
			add(Dusk, cmp.Or(tree.First(folder, "phpunit.dusk.xml", "phpunit.dusk.xml.dist"), manifest), phpunit{}, "php", "artisan", "dusk", "--without-tty")
		}
		if own := tree.First(folder, "codeception.yml", "codeception.dist.yml"); own != "" {
			add(Codeception, own, codeception{}, "codecept")
		}
		switch {
		case config == "":
		case needs("pestphp/pest"):
			add(Pest, config, phpunit{}, "pest")
		case needs("brianium/paratest"):
			add(ParaTest, config, phpunit{}, "phpunit") // paratest takes its place where that is safe
		default:
			add(PHPUnit, config, phpunit{}, "phpunit")
		}
	}
	return tools
}

// installPHP prefers Composer's copy of a runner to the system's.
func installPHP(tree *Tree, tool *Tool, manifest string, program []string) {
	tool.program = program
	if manifest != "" {
		tool.PackageManager = "composer"
	}
	own := tree.Upward(tool.Dir, "vendor/bin/"+program[0])
	switch {
	case own != "":
		tool.program = []string{"php", tool.local(own)}
	case manifest != "" && tree.Upward(tool.Dir, "vendor/autoload.php") == "":
		tool.Missing = "the Composer packages are not installed; run `composer install` in " + folderName(path.Dir(manifest))
	case missingProgram(program[0]) != "":
		tool.Missing = program[0] + " is in neither vendor/bin nor the PATH; add it with `composer require --dev`"
	}
	tool.Missing = cmp.Or(tool.Missing, missingProgram("php"))
}

var versionNumber = pattern(`\d+\.\d+\.\d+`)

// probePHP asks for the runner's version and for a coverage driver.
func probePHP(ctx context.Context, tool *Tool, hasSources bool) {
	if tool.Missing != "" || tool.Runner == Dusk {
		return
	}
	printed, _ := Command{Args: append(slices.Clone(tool.program), "--version"), Dir: tool.Dir}.Run(ctx, tool.Root, listTimeout)
	tool.Version = versionNumber().FindString(printed)
	modules, _ := Command{Args: []string{"php", "-m"}, Dir: tool.Dir}.Run(ctx, tool.Root, listTimeout)
	switch loaded := strings.Fields(strings.ToLower(modules)); {
	case !hasSources:
		tool.NoCoverage = "name the source folders for coverage in " + tool.Config
	case slices.Contains(loaded, "pcov"):
		tool.CoverageTool = "pcov"
	case slices.Contains(loaded, "xdebug"):
		tool.CoverageTool = "xdebug"
	default:
		tool.NoCoverage = "install the PCOV extension"
	}
}
