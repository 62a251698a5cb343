// Package config reads .testvet.yml. The structs are the one definition of the file: their tags
// give the reader its keys and checks, and the JSON schema its text.
//
//	yaml:"key"     the key; "-" for a field that is not in the file
//	doc:"text"     the description
//	enum:"a,b"     the values of a string, or of a list's items
//	required:""    the key must be given
//	short:""       a lone value stands for the mapping with only this key
package config

// version is the newest version of the file. Every later release reads all earlier ones.
const version = 1

// Config is the content of the file. The zero Config is that of a project without one.
type Config struct {
	Version             int        `yaml:"version" doc:"The version of this file's format: 1."`
	Preset              string     `yaml:"preset" enum:"recommended,compat,all" doc:"The set of rules to start from."`
	Rules               Rules      `yaml:"rules" doc:"Levels and options, by rule id, alias or family/*."`
	Overrides           []Override `yaml:"overrides" doc:"Levels and options for some paths. Later entries win."`
	Tests               Globs      `yaml:"tests" doc:"Files that are tests although no runner's convention says so."`
	Exclude             Globs      `yaml:"exclude" doc:"Files and folders that are not linted."`
	Helpers             Helpers    `yaml:"helpers" doc:"The project's own helpers, where testvet cannot see what they do."`
	Baseline            string     `yaml:"baseline" doc:"The baseline file, if it is not .testvet-baseline.json."`
	ReportUnusedIgnores bool       `yaml:"report-unused-ignores" doc:"Report testvet:ignore comments that hide nothing."`
	Run                 Run        `yaml:"run" doc:"Settings of testvet run."`

	// File is the path of the file, relative to the project root, or "" if there is none.
	File string `yaml:"-"`
	// Text is the content of the file, which stands for all of the above in a cache key.
	Text string `yaml:"-"`
}

// Override changes rules for some paths.
type Override struct {
	Files Globs `yaml:"files" required:"" doc:"The files and folders that it applies to."`
	Rules Rules `yaml:"rules" doc:"Levels and options, by rule id, alias or family/*."`
}

// Helpers names functions by what they do. Each entry is a pattern, with *, for a callee's last name.
type Helpers struct {
	Sleep  []string `yaml:"sleep" doc:"Functions that wait for the milliseconds (in Go, the Duration) in their first argument. * stands for any text."`
	Render []string `yaml:"render" doc:"Functions that wrap Testing Library's render. * stands for any text."`
	Assert []string `yaml:"assert" doc:"Functions that fail the test when something is wrong. * stands for any text."`
}
