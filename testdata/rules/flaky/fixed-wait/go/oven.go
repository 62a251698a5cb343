package oven

import "time"

const Preheat = 3 * time.Second

func Cool() { time.Sleep(time.Minute) }
