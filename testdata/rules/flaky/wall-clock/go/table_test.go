package ticket

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestSeason(t *testing.T) {
	opened := time.Now()
	for _, row := range []struct {
		since time.Time
		year  int
	}{
		{year: time.Now().Year()}, // want "gives the date that is expected"
		{since: opened, year: opened.Year()},
	} {
		assert.Equal(t, row.year, Season(row.since))
	}
}

func TestMargins(t *testing.T) {
	assert.InDelta(t, time.Now().Unix(), Stamp(), 2)
	assert.InDelta(t, time.Now().UnixMilli(), Stamp(), 2) // want "within a second of now"
	assert.Less(t, time.Until(Warranty()), 48*time.Hour)
}

func TestOneFindingForTwoReadings(t *testing.T) {
	start := time.Now()
	Stamp()
	assert.WithinDuration(t, start, time.Now(), time.Millisecond) // want "within a second of now"
}
