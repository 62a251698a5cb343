package rest

import "time"

func Briefly() { time.Sleep(40 * time.Millisecond) }

func Retry() {
	time.Sleep(time.Second)
	connect()
}
