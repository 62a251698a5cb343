package dough

func RestFor(nanoseconds int) {}
