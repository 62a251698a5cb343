package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testid"
)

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
			code = essence(file.Text, at.Span)
		}
		key := [4]string{found.Rule, found.Location.File, testid.Fold(found.Test.Name), code + found.Series}
		found.Fingerprint = Fingerprint(key[0], key[1], key[2], key[3], strconv.Itoa(occurrences[key]))
		occurrences[key]++
	}
}
