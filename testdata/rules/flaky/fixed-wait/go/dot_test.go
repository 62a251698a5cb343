package oven_test

import (
	. "time"

	. "example.com/oven/internal/testkit"
	. "github.com/onsi/ginkgo/v2"
)

var _ = Describe("oven", func() {
	It("warms", func() {
		Sleep(Second) // want "`Sleep` waits"
		Pause(20)     // want "a fixed 20ms"
	})
})
