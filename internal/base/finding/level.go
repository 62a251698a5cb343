package finding

import (
	"fmt"
	"strings"
)

// Level says how loudly a finding is reported. A higher level is worse.
type Level uint8

// The levels. Off exists for configuration: no finding has it.
const (
	Off     Level = iota
	Note          // worth knowing; fails no build by default
	Warning       // most maintainers would act on it
	Error         // the test cannot fail or cannot run
)

var levelNames = [...]string{"off", "note", "warning", "error"}

func (l Level) String() string { return levelNames[l] }

// ParseLevel reads a level's name in any letter case.
func ParseLevel(name string) (Level, error) {
	for level, known := range levelNames {
		if strings.EqualFold(strings.TrimSpace(name), known) {
			return Level(level), nil
		}
	}
	return Off, fmt.Errorf("unknown level %q; use off, note, warning or error", name)
}

// Confidence is how rarely a rule is wrong. The values are those of SARIF's precision.
type Confidence string

// The confidences.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)
