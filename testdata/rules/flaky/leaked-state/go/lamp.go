package lamp

import "time"

var (
	Settings struct{ Dim, Warm bool }
	now      = time.Now
	cache    map[string]int
)

func forget() { cache = nil }

func recall() int { return cache["hall"] }
