package audit

import (
	"fmt"
	"strings"
)

// counted puts a number before a noun phrase, whose head ends where a qualifier starts.
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	head := len(noun)
	for _, qualifier := range []string{" with ", " about ", " around ", " on ", " that ", " of ", " inside ", " outside "} {
		if at := strings.Index(noun, qualifier); at >= 0 {
			head = min(head, at)
		}
	}
	plural := noun[:head] + "s"
	if stem, ok := strings.CutSuffix(noun[:head], "ry"); ok {
		plural = stem + "ries"
	} else if strings.HasSuffix(noun[:head], "`") {
		plural = noun[:head] + " calls"
	}
	return fmt.Sprintf("%d %s%s", n, plural, noun[head:])
}

type part struct {
	count int
	text  string
}

// listed joins the parts that count anything.
func listed(parts ...part) string {
	var texts []string
	for _, p := range parts {
		if p.count > 0 {
			texts = append(texts, p.text)
		}
	}
	return strings.Join(texts, ", ")
}
