package rig

import (
	"testing"
	"time"
)

type Stove struct{ t *testing.T }

func NewStove(t *testing.T) *Stove { return &Stove{t} }

func (s *Stove) Relight() {
	light()
	time.Sleep(200 * time.Millisecond)
}
