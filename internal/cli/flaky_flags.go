package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// verdictFlag is flaky's --fail-on. It also takes the levels that the other commands do.
type verdictFlag string

func (v *verdictFlag) Type() string { return "verdict" }

func (v *verdictFlag) String() string { return string(*v) }

func (v *verdictFlag) Set(value string) error {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "suspect", "warning", "note":
		*v = "suspect"
	case "confirmed", "flaky", "error":
		*v = "confirmed"
	case "never":
		*v = "never"
	default:
		return errors.New("use suspect, confirmed or never")
	}
	return nil
}

func (v *verdictFlag) reachedBy(verdict string) bool {
	return *v == "suspect" && verdict != flaky.NoFlakiness || *v == "confirmed" && verdict == flaky.ConfirmedFlaky
}

// conditionsFlag is flaky's --condition.
type conditionsFlag []condition.Condition

func (c *conditionsFlag) Type() string { return "condition" }

func (c *conditionsFlag) String() string { return strings.Trim(fmt.Sprint(*c), "[]") }

func (c *conditionsFlag) Set(value string) error {
	one, err := condition.Parse(value)
	*c = append(*c, one)
	return err
}
