package ticket

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestStamp(t *testing.T) {
	assert.Equal(t, time.Now().Unix(), Print().Stamp)                  // want "becomes an expected value"
	assert.Equal(t, 2031, time.Now().Year())                           // want "today's date"
	assert.WithinDuration(t, time.Now(), Print().At, time.Millisecond) // want "within a second"
	assert.WithinDuration(t, time.Now(), Print().At, time.Minute)
}

func TestBudget(t *testing.T) {
	began := time.Now()
	Print()
	ended := time.Now() // want "warning: .*elapsed time"
	assert.Less(t, ended.Sub(began), 50*time.Millisecond)
	if time.Since(began) > time.Minute { // want "note: "
		t.Fatal("stuck")
	}
	if time.Since(began) < time.Millisecond {
		t.Fatal("did not wait")
	}
}

func TestExpiry(t *testing.T) {
	var ticket Ticket
	ticket.Expires = time.Now().Add(time.Second).Unix() // want "cut to whole seconds"
	ticket.Expires = time.Now().Unix() + 30
	assert.True(t, Valid(ticket))
}

func TestGivenTheTime(t *testing.T) {
	now := time.Now()
	assert.Equal(t, now, PrintAt(now).At)
	ctx, cancel := context.WithDeadline(t.Context(), time.Now().Add(time.Second))
	defer cancel()
	assert.NoError(t, Send(ctx))
}

func TestBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		assert.Equal(t, time.Now(), Print().At)
	})
}
