package testwait

import "time"

func Overnight() { time.Sleep(time.Millisecond) }
