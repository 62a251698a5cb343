package phpunit

import (
	"embed"
	"os"
	"path/filepath"
	"slices"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/php"
)

//go:embed prepend
var prepend embed.FS

func (Adapter) Lacks(job *runner.Job, how condition.How) string { return Lacks(job, how) }

func (Adapter) Impose(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation) {
	Impose(job, trial, out, call)
}

// Lacks says what cannot be imposed on PHPUnit and the runners that are built on it.
func Lacks(job *runner.Job, how condition.How) string {
	switch {
	case how.Kind() == condition.Schedule:
		return "PHP runs one thing at a time"
	case how.Kind() == condition.Parallel || how == condition.Hold:
		return "it runs its files one after another"
	case how == condition.Timer || how == condition.Net || how == condition.Work || how == condition.Map || how == condition.Watchdog:
		return "PHP has no such thing"
	case job.Traits().Browser && how.Kind() != condition.Order && how != condition.Observe:
		return "the application runs in a server that testvet does not start"
	}
	return ""
}

// Impose sets PHP up through an ini file, which reaches the processes that the runner starts too. PHP ignores TZ.
func Impose(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation) {
	if condition.Has(trial.Conditions, condition.Reverse) {
		call.Args = slices.Insert(call.Args, len(job.Program), "--order-by=reverse")
	}
	ini := ""
	if zone, found := condition.Find(trial.Conditions, condition.Zone); found {
		ini += "date.timezone='" + zone.Amount + "'\n"
	}
	if locale, found := condition.Find(trial.Conditions, condition.Language); found {
		ini += "intl.default_locale='" + locale.Amount + "'\n"
	}
	if condition.NeedPreload(trial.Conditions) || trial.Repeat > 1 {
		files, _ := prepend.ReadDir("prepend") // embedded
		for _, file := range files {
			text, _ := prepend.ReadFile("prepend/" + file.Name())
			call.AddHelper(out, file.Name(), string(text))
		}
		call.AddHelper(out, "Files.php", php.Files)
		// A cached compilation would be that of a file that was not rewritten.
		ini += "auto_prepend_file='" + filepath.Join(out, "index.php") + "'\nopcache.enable_cli=0\n"
		call.Env = append(call.Env, condition.Settings(job.Tree.Root, trial.Conditions, trial.Repeat))
	}
	call.AddHelper(out, "testvet.ini", ini)
	call.Env = append(call.Env, "PHP_INI_SCAN_DIR="+job.Getenv("PHP_INI_SCAN_DIR")+string(os.PathListSeparator)+out)
}
