package garden

import "net/url"

var Watering = 2

type Bed struct{ Plants map[string]int }

func Plant() []Bed          { return nil }
func Seeds() map[string]int { return nil }
func Orders() url.Values    { return nil }
func Grown(days int) int    { return days }
