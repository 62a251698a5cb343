package mutation

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

func parseStryker(text []byte) (*Report, error) {
	var files map[string]struct {
		Mutants []struct {
			MutatorName, Replacement, Status string
			Location                         struct{ Start struct{ Line int } }
		}
	}
	if err := json.Unmarshal(text, &files); err != nil {
		return nil, err
	}
	report := &Report{Tool: "stryker"}
	counts := map[string]*int{"Killed": &report.Killed, "Timeout": &report.TimedOut, "Survived": &report.Survived, "NoCoverage": &report.NoCoverage}
	for path, file := range files {
		for _, m := range file.Mutants {
			if count := counts[m.Status]; count != nil {
				*count++
			}
			if m.Status == "Survived" || m.Status == "NoCoverage" {
				report.Survivors = append(report.Survivors, Mutant{path, m.Location.Start.Line, m.MutatorName, m.Replacement, m.Status == "Survived"})
			}
		}
	}
	return report, nil
}

type infectionMutant struct {
	Diff    string
	Mutator struct {
		MutatorName, OriginalFilePath string
		OriginalStartLine             int
	}
}

// parseInfection reads go-mutesting too, which has the same layout but scores from 0 to 1.
func parseInfection(text string) (*Report, error) {
	var log struct {
		Stats struct {
			TotalMutantsCount, KilledCount, KilledByStaticAnalysisCount int
			TimeOutCount, EscapedCount, NotCoveredCount                 int
			IgnoredCount                                                *int // only Infection writes it
			MSI                                                         float64
		}
		Escaped, Uncovered []infectionMutant
	}
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		return nil, err
	}
	stats := log.Stats
	report := &Report{
		Tool: "infection", Killed: stats.KilledCount + stats.KilledByStaticAnalysisCount,
		TimedOut: stats.TimeOutCount, Survived: stats.EscapedCount, NoCoverage: stats.NotCoveredCount,
	}
	if stats.IgnoredCount == nil && stats.MSI <= 1 {
		report.Tool, stats.MSI = "go-mutesting", stats.MSI*100
	}
	if stats.TotalMutantsCount > 0 {
		report.Score = rounded(stats.MSI)
	}
	for i, m := range append(log.Escaped, log.Uncovered...) {
		report.Survivors = append(report.Survivors,
			Mutant{m.Mutator.OriginalFilePath, m.Mutator.OriginalStartLine, m.Mutator.MutatorName, addedLine(m.Diff), i < len(log.Escaped)})
	}
	return report, nil
}

func addedLine(diff string) string {
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++") {
			return strings.TrimSpace(line[1:])
		}
	}
	return ""
}

func parseMutmut(text, folder string, project *reportfile.Project) (*Report, error) {
	var stats struct {
		Killed, Survived, Timeout int
		NoTests                   int `json:"no_tests"`
	}
	if err := json.Unmarshal([]byte(text), &stats); err != nil {
		return nil, err
	}
	report := &Report{Tool: "mutmut", Killed: stats.Killed, TimedOut: stats.Timeout, Survived: stats.Survived, NoCoverage: stats.NoTests}
	if filepath.Base(folder) != "mutants" {
		return report, nil // the counts were copied away from the files that name the mutants
	}
	return report, fs.WalkDir(os.DirFS(folder), ".", func(meta string, _ fs.DirEntry, _ error) error {
		if file, isMeta := strings.CutSuffix(meta, ".meta"); isMeta {
			report.Survivors = append(report.Survivors, mutmutSurvivors(filepath.Join(folder, meta), file, project)...)
		}
		return nil
	})
}

// mutmutSurvivors places each at its function, since mutmut names neither a line nor a mutator.
func mutmutSurvivors(metaPath, file string, project *reportfile.Project) []Mutant {
	var meta struct {
		ExitCodes map[string]*int `json:"exit_code_by_key"`
	}
	if text, err := reportfile.Read(metaPath); err != nil || json.Unmarshal([]byte(text), &meta) != nil {
		return nil
	}
	found, _ := project.Find(file)
	code, _ := reportfile.Read(project.OSPath(found))
	var survivors []Mutant
	for name, exit := range meta.ExitCodes {
		const passed, pytestFoundNone, mutmutFoundNone = 0, 5, 33
		if exit != nil && (*exit == passed || *exit == pytestFoundNone || *exit == mutmutFoundNone) {
			survivors = append(survivors, Mutant{File: file, Line: definitionLine(code, name), Mutator: name, Covered: *exit == passed})
		}
	}
	return survivors
}

// definitionLine finds the function of a mutant named like cart.x_total__mutmut_1 or cart.xǁCartǁtotal__mutmut_1.
func definitionLine(code, mutant string) int {
	function, _, _ := strings.Cut(mutant[strings.LastIndexByte(mutant, '.')+1:], "__mutmut_")
	from := 0
	if parts := strings.Split(function, "ǁ"); len(parts) == 3 {
		from, function = max(0, strings.Index(code, "class "+parts[1])), parts[2]
	} else {
		function = strings.TrimPrefix(function, "x_")
	}
	at := strings.Index(code[from:], "def "+function+"(")
	if at < 0 {
		return 1
	}
	return strings.Count(code[:from+at], "\n") + 1
}
