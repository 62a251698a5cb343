package oven

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
)

func TestProofsEachDough(t *testing.T) {
	for _, dough := range Doughs() {
		if dough.Flat {
			continue
		}
		time.Sleep(time.Second) // want "warning: .*1s"
		if !dough.Risen() {
			t.Error("flat")
		}
	}
}

func TestProofsAgainWhenCold(t *testing.T) {
	for round := 0; round < 3; round++ {
		if Cold() {
			time.Sleep(time.Second)
			continue
		}
	}
again:
	if Cold() {
		time.Sleep(time.Second)
		goto again
	}
}

var _ = DescribeTable("proofing", func(minutes int) {
	time.Sleep(time.Second) // want "1s"
}, Entry("short", 1))
