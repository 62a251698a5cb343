package health

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
)

// migrator is a project's migration tool, aimed at the testing database.
type migrator struct {
	status, apply []string
	pending       string   // what the status command prints if there is work
	variables     []string // those that name a database
	pinned        []string // settings that keep the tool from any other database
	refusal       string   // why the testing database cannot be told from another
}

var databaseVariable = lazy.Regexp(`(?m)^[^/\n]*\b(?:url|directUrl)\s*[=:]\s*(?:env\(\s*["'](\w+)|process\.env\W+(\w+)|(["'\x60]))`)

func (p project) migrator() *migrator {
	var tool *migrator
	switch schema := p.prismaSchema(); {
	case p.stack == "php" && p.First(p.dir, "artisan") != "" && p.First(p.dir, "database/migrations") != "":
		tool = &migrator{
			status: []string{"php", "artisan", "migrate:status", "--env=testing"}, pending: `Pending|\|\s+No\s+\||table not found`,
			apply: []string{"php", "artisan", "migrate", "--env=testing", "--no-interaction"}, variables: []string{"DB_DATABASE"},
			pinned: []string{"APP_ENV=testing", "DB_URL=", "DATABASE_URL="},
		}
		if p.First(p.dir, "bootstrap/cache/config.php") != "" {
			tool.refusal = "the cached config overrides .env.testing; run `php artisan config:clear`"
		}
	case p.prisma() != nil && p.First(path.Dir(schema), "migrations") != "":
		tool = &migrator{status: p.prisma("migrate", "status"), apply: p.prisma("migrate", "deploy"), pending: "not yet been applied"}
		for _, match := range databaseVariable().FindAllStringSubmatch(p.Text(schema)+p.Text(path.Join(p.dir, "prisma.config.ts")), -1) {
			tool.variables = append(tool.variables, match[1]+match[2])
		}
		if len(tool.variables) == 0 || slices.Contains(tool.variables, "") {
			tool.variables, tool.refusal = nil, "the database's address does not come from an environment variable"
		}
	default:
		return nil
	}
	p.aim(tool)
	return tool
}

// aim refuses unless the test env file names a database that is surely not the everyday one:
// both tools fall back to .env without a word.
func (p project) aim(tool *migrator) {
	testing := p.settings(p.testEnvFile())
	everyday, example := p.settings(path.Join(p.dir, ".env")), p.settings(p.exampleEnvFile())
	for _, name := range tool.variables {
		value := testing[name]
		saysTest := strings.Contains(strings.ToLower(path.Base(value)), "test")
		shared := value == everyday[name] || !saysTest && (value == example[name] || value == os.Getenv(name))
		if value == "" || shared || strings.Contains(value, "$") {
			tool.refusal = fmt.Sprintf("%s does not give %s a value of its own", p.testEnvFile(), name)
		}
	}
	for _, name := range []string{"DB_URL", "DATABASE_URL"} {
		if p.stack == "php" && testing[name] != "" && testing[name] == everyday[name] {
			tool.refusal = fmt.Sprintf("%s has the same %s as .env", p.testEnvFile(), name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(testing)) {
		if !strings.Contains(testing[name], "${") { // the tool expands those itself
			tool.pinned = append(tool.pinned, name+"="+testing[name])
		}
	}
}

func (p project) migrationFix() *Fix {
	tool := p.migrator()
	if tool == nil || tool.refusal != "" {
		return nil
	}
	fix := p.fixBy(runner.Command{Args: tool.apply, Dir: p.dir, Env: tool.pinned})
	fix.Title += " against the database of " + p.testEnvFile()
	return fix
}

func (p project) migrations(ctx context.Context) []Check {
	const name = "migrations"
	tool := p.migrator()
	switch {
	case tool == nil:
		return nil
	case tool.refusal != "":
		return []Check{p.check(name, Unknown, "not checked, since %s", tool.refusal)}
	case p.settings(p.testEnvFile())["DB_DATABASE"] == ":memory:":
		return []Check{p.check(name, OK, "the tests build their database in memory")}
	}
	printed, err := runner.Command{Args: tool.status, Dir: p.dir, Env: tool.pinned}.Run(ctx, p.Tree, checkTimeout)
	if lazy.Regexp(tool.pending)().MatchString(printed) {
		check := p.check(name, Problem, "some are pending in the testing database")
		check.Fix = p.migrationFix()
		return []Check{check}
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return []Check{p.check(name, Unknown, "their status could not be read: %s", reason)}
	}
	return []Check{p.check(name, OK, "none is pending")}
}
