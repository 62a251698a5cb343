package mill

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNobodyWaits(t *testing.T) {
	go func() {
		require.NoError(t, Grind()) // want "warning: .*or has already ended"
		require.NoError(t, Sift())
	}()
}

func TestLeftWaiting(t *testing.T) {
	done := make(chan bool)
	go func() {
		if err := Grind(); err != nil {
			t.Fatal(err) // want "warning: .*left waiting"
		}
		done <- true
	}()
	<-done
}

func grind(t *testing.T) {
	if Grind() != nil {
		t.FailNow()
	}
}

func TestThroughHelper(t *testing.T) {
	go grind(t) // want "warning: when `grind` fails"
	grind(t)
}

func TestJoined(t *testing.T) {
	var millers sync.WaitGroup
	millers.Add(1)
	go func() {
		defer millers.Done()
		require.New(t).NoError(Grind()) // want "note: "
	}()
	millers.Go(func() {
		grind(t) // want "note: "
	})
	millers.Wait()
}

func TestHandler(t *testing.T) {
	httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		require.Equal(t, "/flour", r.URL.Path) // want "note: .*broken connection"
	}))
	http.HandlerFunc(func(http.ResponseWriter, *http.Request) { grind(t) }).ServeHTTP(nil, nil)
}

func TestGoesOn(t *testing.T) {
	go func() {
		assert.NoError(t, Grind())
		t.Error("coarse")
		t.Run("sifts", func(t *testing.T) { t.Fatal("lumps") })
	}()
}

func TestChecksLast(t *testing.T) {
	go func() {
		require.NoError(t, Grind()) // want "note: "
	}()
	go func() {
		require.NoError(t, Grind()) // want "warning: "
		Sweep()
	}()
}
