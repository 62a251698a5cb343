package fares

// Cents is the price of a ride, whose first half hour is free.
func Cents(minutes int) int { return max(minutes-30, 0) * 5 }
