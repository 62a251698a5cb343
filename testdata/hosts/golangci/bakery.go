package bakery

import "time"

func Risen() bool                    { return true }
func WaitFor(duration time.Duration) { <-time.After(duration / 2); Risen() }
func VetDough()                      {}
