package ticket

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestCalendar(t *testing.T) {
	Report(time.Now().AddDate(0, -1, 0).Format("2006-01")) // want "warning: .*from the 29th on"
	Report(time.Now().AddDate(0, -1, 0).Format("2006-01-02"))
	Report(time.Now().AddDate(0, 12, 0).Month())
	today := time.Now() // want "warning: .*from the 29th on"
	Report(time.Date(today.Year(), today.Month()-1, today.Day(), 0, 0, 0, 0, time.UTC).Month())
	now := time.Now() // want "warning: .*same hour or day"
	require.Equal(t, now.Day(), now.Add(time.Hour).Day())
}

func TestMargins(t *testing.T) {
	parsed, _ := time.Parse(time.RFC3339, Printed())
	require.WithinDuration(t, time.Now(), parsed, time.Second)    // want "warning: .*one second"
	require.WithinDuration(t, time.Now(), Stamped(), time.Second) // want "note: .*one second"
	require.WithinDuration(t, time.Now(), parsed, time.Minute)
	require.Less(t, time.Until(Due()), 3*time.Second)
}

type stoppable struct{ at time.Time }

func (s stoppable) now() time.Time {
	if !s.at.IsZero() {
		return s.at
	}
	return time.Now()
}

func TestStoppable(t *testing.T) {
	require.Equal(t, Stamped(), stoppable{at: Due()}.now())
}
