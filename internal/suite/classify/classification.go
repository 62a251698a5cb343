// Package classify says why a test failed, from the failure's stack and the parsed test.
package classify

import (
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
)

// Type says what a failure tells about the feature under test.
type Type string

// The types.
const (
	Feature        Type = "FEATURE"      // the feature misbehaved
	Prerequisite   Type = "PREREQUISITE" // setup, login or navigation failed, so the feature was not tested
	TestInvalid    Type = "TEST_INVALID" // the test itself is broken
	BadEnvironment Type = "ENVIRONMENT"  // the machine or its services are not ready
)

// Kind is a kind of environment failure for which the config can name a recovery command.
type Kind string

// The kinds. An environment failure that no command can cure, such as a missing variable, has none.
const (
	ProcessConflict    Kind = "processConflict"
	ZombieProcess      Kind = "zombieProcess"
	PortConflict       Kind = "portConflict"
	NativeAppBootstrap Kind = "nativeAppBootstrap"
	ExternalService    Kind = "externalService"
	FileSystem         Kind = "fileSystem"
)

// Diagnosis is the area in which to look for the cause.
type Diagnosis string

// The diagnoses. The last three are for what fits none of the others.
const (
	ImportResolution Diagnosis = "import-resolution"
	ORMClient        Diagnosis = "orm-client-generation"
	Configuration    Diagnosis = "environment-configuration"
	Assertion        Diagnosis = "assertion"
	TimeoutOrAsync   Diagnosis = "timeout-or-async"
	DatabaseOrState  Diagnosis = "database-or-state"
	MockOrFixture    Diagnosis = "mock-or-fixture"
	Build            Diagnosis = "build"
	Exception        Diagnosis = "exception"
	Runner           Diagnosis = "runner"
)

// Classification is the verdict on one failure.
type Classification struct {
	Type         Type               `json:"type"`
	Kind         Kind               `json:"environmentKind,omitempty"`
	Diagnosis    Diagnosis          `json:"diagnosis"`
	Component    string             `json:"component"`
	Error        string             `json:"error"` // one line
	FailedAt     Place              `json:"failedAt"`
	Confidence   finding.Confidence `json:"confidence"`
	Reason       string             `json:"reason"`
	ExistingTest *TestName          `json:"existingTest"`
	SuggestedFix Fix                `json:"suggestedFix"`

	Line           int    `json:"-"` // the innermost failing line of the test's own file, or 0
	Cause          string `json:"-"` // equal for failures that one change would fix
	Blocker        string `json:"-"` // the prerequisite that failed, whether or not the environment is to blame
	Story, Feature string `json:"-"` // from the test's doc comment
}

// Place is the innermost line of the project's own code that a failure went through.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Code string `json:"code,omitempty"`
}

// TestName points to a test.
type TestName struct {
	File string `json:"file"`
	Name string `json:"name"`
}

// Fix says what to do.
type Fix struct {
	Action string `json:"action"`
	Change string `json:"change"` // what must change: "application", "test" or "environment"
}

const (
	changeApplication = "application"
	changeTest        = "test"
	changeEnvironment = "environment"
)

var varying = lazy.Regexp(`(?i)0x[0-9a-f]+|[0-9a-f]{8}-[0-9a-f-]{27}|(?:/tmp|/var/folders)/\S+|\b\d+(?:\.\d+)?\s?(?:ms|µs|ns|s)\b|:\d{4,5}\b|\bport:? \d+`)

// Steady masks the ports, durations, addresses and temporary paths in which two messages of one cause differ.
func Steady(message string) string { return varying().ReplaceAllString(message, "#") }

// lineAround returns the line of text that holds an offset.
func lineAround(text string, offset int) string {
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], "\n")
	return strings.TrimSpace(line)
}
