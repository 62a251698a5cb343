package kettle

import (
	"math/rand"
	"os/exec"
	"testing"
	"time"
)

func TestRowsThatPrepare(t *testing.T) {
	rows := []struct{ prepare, onWhistle func() }{
		{
			prepare:   func() { Boil(); time.Sleep(time.Second) }, // want "warning: .*1s"
			onWhistle: func() { time.Sleep(time.Second) },
		},
	}
	for _, row := range rows {
		OnWhistle(row.onWhistle)
		row.prepare()
		if !Hot() {
			t.Error("cold")
		}
	}
}

func TestRowsThatAreSubtests(t *testing.T) {
	for name, run := range map[string]func(*testing.T){
		"boils": func(t *testing.T) {
			Boil()
			time.Sleep(time.Second) // want "warning: .*1s"
			if !Hot() {
				t.Error("cold")
			}
		},
	} {
		t.Run(name, run)
	}
}

func TestSpins(t *testing.T) {
	Boil()
	for start := time.Now(); time.Since(start) < time.Second; { // want "warning: `time.Since` waits a fixed 1s"
	}
	if !Hot() {
		t.Error("cold")
	}
}

func TestHasAProgramSleep(t *testing.T) {
	Watch(exec.Command("sleep", "60"))
	_ = exec.Command("sleep", "2").Run() // want "warning: .*2s"
	if !Hot() {
		t.Error("cold")
	}
}

func TestDialsWhatItStarted(t *testing.T) {
	go Serve("tap")
	time.Sleep(time.Second) // want "warning: .*try them until they succeed"
	_, err := Dial("tap")
	if err != nil {
		t.Fatal(err)
	}
}

func TestWaitsTwice(t *testing.T) {
	whistles := Listen()
	time.Sleep(time.Second) // want "note: .*before a step that waits by itself"
	select {
	case <-whistles:
	case <-time.After(time.Minute):
		t.Fatal("no whistle")
	}
}

func TestJitters(t *testing.T) {
	Boil()
	time.Sleep(time.Duration(rand.Intn(50)) * time.Millisecond) // want "note: .*pace"
	if !Hot() {
		t.Error("cold")
	}
}

func TestKeepsTwoStepsApart(t *testing.T) {
	Fill("cold")
	time.Sleep(time.Second) // want "note: .*between two actions"
	if _, err := Pour("cup"); err != nil {
		t.Fatal(err)
	}
}
