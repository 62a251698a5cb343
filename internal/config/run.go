package config

import "time"

// Run is the `run` section.
type Run struct {
	Tiers     []RunTier     `yaml:"tiers" doc:"Tests to move to a tier, and runners that are not detected."`
	Timeout   time.Duration `yaml:"timeout" doc:"How long one runner process may take; 30m by default."`
	MaxCycles int           `yaml:"max-cycles" doc:"How often tests may run in one go, reruns after a fix included; 10 by default."`
	Retry     int           `yaml:"retry" doc:"How often a failed test is run again; one that then passes does not fail the run. 0 by default."`
	Recovery  RunRecovery   `yaml:"recovery" doc:"For each kind of environment failure, a command that is run once before a retry."`
	Coverage  RunCoverage   `yaml:"coverage" doc:"Coverage thresholds, in percent."`
	DebtFile  string        `yaml:"debt-file" doc:"Where prerequisite blockers are kept; ai-tmp/test-debt.json by default."`
	ReportDir string        `yaml:"report-dir" doc:"Where the numbered Markdown reports go; .testvet/reports by default."`
}

// RunTier adds to a tier: files, Go build tags, or a command of its own.
type RunTier struct {
	Tier     string   `yaml:"tier" required:"" enum:"unit,integration,e2e" doc:"The tier that this entry adds to."`
	Paths    Globs    `yaml:"paths" doc:"Globs of test files that belong to the tier, whatever their names say."`
	Tags     []string `yaml:"tags" doc:"Go build tags whose tests belong to the tier."`
	Command  string   `yaml:"command" doc:"A runner to start, without a shell. {report}, {coverage}, {workers} and {shard} are replaced."`
	Dir      string   `yaml:"dir" doc:"The folder in which the command starts."`
	Report   string   `yaml:"report" doc:"Path or glob of the report that the command writes, unless it uses {report}."`
	Coverage string   `yaml:"coverage" doc:"Path of the coverage file that the command writes, unless it uses {coverage}."`
}

// RunRecovery holds a command for each kind of environment failure.
type RunRecovery struct {
	ProcessConflict    string `yaml:"processConflict" doc:"Another instance holds a lock."`
	ZombieProcess      string `yaml:"zombieProcess" doc:"A process from an earlier run is still there."`
	PortConflict       string `yaml:"portConflict" doc:"A port is taken."`
	NativeAppBootstrap string `yaml:"nativeAppBootstrap" doc:"A browser or native application does not start."`
	ExternalService    string `yaml:"externalService" doc:"A database or other service cannot be reached."`
	FileSystem         string `yaml:"fileSystem" doc:"Permissions, disk space or open files."`
}

// RunCoverage holds thresholds; 0 sets none.
type RunCoverage struct {
	Lines     float64 `yaml:"lines" doc:"Fail below this share of covered lines."`
	Branches  float64 `yaml:"branches" doc:"Fail below this share of covered branches."`
	Functions float64 `yaml:"functions" doc:"Fail below this share of covered functions."`
}
