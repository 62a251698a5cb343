// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"strconv"
	"strings"
)

// Hint returns `; did you mean "name"?`, or "" if no known name is close.
func Hint(typed string, known []string) string {
	if name := Closest(typed, known); name != "" {
		return DidYouMean(name)
	}
	return ""
}

// DidYouMean is the hint for a name that the caller has found itself.
func DidYouMean(name string) string { return "; did you mean " + strconv.Quote(name) + "?" }

// Closest returns the known name that is fewest slips away, or "". A name's part after its
// last slash counts too, so that "fixed-wait" finds "flaky/fixed-wait".
func Closest(typed string, known []string) (closest string) {
	typed = strings.ToLower(typed)
	if len(typed) > 200 {
		return ""
	}
	best := max(len(lastPart(typed))/3, 1) + 1
	if len(typed) >= 5 {
		best = max(best, 3)
	}
	for _, name := range known {
		lower := strings.ToLower(name)
		slips := Distance(typed, lower)
		if strings.Contains(lower, "/") && lastPart(lower) != "*" {
			slips = min(slips, Distance(lastPart(typed), lastPart(lower))+1)
		}
		if slips < best {
			closest, best = name, slips
		}
	}
	return closest
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

// Distance counts insertions, deletions, replacements and swaps of neighbours.
func Distance(a, b string) int {
	beforeLast, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], beforeLast[j-1]+1)
			}
		}
		beforeLast, last, row = last, row, beforeLast
	}
	return last[len(b)]
}
