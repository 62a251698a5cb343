package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/flaky"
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

// percentFlag takes 95, 95% and 0.95.
type percentFlag float64

func (p *percentFlag) Type() string { return "percent" }

func (p *percentFlag) String() string { return strconv.FormatFloat(float64(*p), 'f', -1, 64) }

func (p *percentFlag) Set(value string) error {
	number, hasSign := strings.CutSuffix(strings.TrimSpace(value), "%")
	number = strings.Replace(strings.TrimSpace(number), ",", ".", 1)
	percent, err := strconv.ParseFloat(number, 64)
	if err == nil && percent <= 1 && !hasSign {
		percent, err = strconv.ParseFloat(number+"e2", 64) // multiplying would make 0.57 a little less than 57
	}
	if err != nil || !(percent > 0 && percent <= 100) {
		return errors.New("use a percentage above 0 and up to 100, such as 95")
	}
	*p = percentFlag(percent)
	return nil
}
