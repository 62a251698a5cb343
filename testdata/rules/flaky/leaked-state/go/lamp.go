package lamp

import "time"

var (
	Settings struct{ Dim, Warm bool }
	now      = time.Now
	cache    map[string]int
)
