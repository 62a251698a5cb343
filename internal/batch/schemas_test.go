package batch_test

import (
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

func TestPublishedSchemasAreCurrent(t *testing.T) {
	for published, embedded := range map[string]string{
		"batch-spec.schema.json":     "starter/batch-spec.schema.json",
		"batch-testdata.schema.json": "dataset/schema.json",
	} {
		testenv.Golden(t, "../../docs/"+published, strings.ReplaceAll(readFile(t, embedded), "\r\n", "\n"))
	}
}
