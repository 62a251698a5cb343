package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/source"
	"github.com/testvet/testvet/internal/testid"
)

// fingerprintedBytes is how much of a finding's code identifies it. An edit deep inside a long
// callback or inline snapshot then leaves the finding the same.
const fingerprintedBytes = 120

// Fingerprint hashes what identifies a finding. Baselines store the result, so it must never change.
func Fingerprint(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// SetFingerprints identifies each of a file's findings, which must be sorted, by its rule, file,
// test and code, and by how many equal ones precede it: never by its line or its message.
func SetFingerprints(findings []Finding, file *source.File) {
	occurrences := map[[4]string]int{}
	for i := range findings {
		found := &findings[i]
		code := ""
		if at := found.Location; at.File == file.Path && int(at.Span.Hi) <= len(file.Text) {
			code = withoutFormatting(file.Slice(at.Span))
		}
		key := [4]string{found.Rule, found.Location.File, testid.Fold(found.Test.Name), code}
		found.Fingerprint = Fingerprint(key[0], key[1], key[2], key[3], strconv.Itoa(occurrences[key]))
		occurrences[key]++
	}
}

// withoutFormatting drops what formatters add, remove or swap.
func withoutFormatting(code string) string {
	kept := make([]byte, 0, fingerprintedBytes)
	for i := 0; i < len(code) && len(kept) < fingerprintedBytes; i++ {
		switch c := code[i]; c {
		case ' ', '\t', '\r', '\n', '\'', '"', '`', '\\', ',', ';', '(', ')':
		default:
			kept = append(kept, c)
		}
	}
	return string(kept)
}

// Sort orders findings by file, position, rule and message.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if order := cmp.Or(
			strings.Compare(a.Location.File, b.Location.File),
			cmp.Compare(a.Location.Start.Line, b.Location.Start.Line),
			cmp.Compare(a.Location.Start.Column, b.Location.Start.Column),
		); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
	})
}

// WorstFirst returns a copy with errors before warnings before notes, and otherwise in the same order.
func WorstFirst(findings []Finding) []Finding {
	sorted := make([]Finding, 0, len(findings))
	for level := Error; level > Off; level-- {
		for i := range findings {
			if findings[i].Level == level {
				sorted = append(sorted, findings[i])
			}
		}
	}
	return sorted
}
