package sarif

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// TestLogsMatchTheSchema checks the golden logs, and those in the folder $TESTVET_SARIF_LOGS.
func TestLogsMatchTheSchema(t *testing.T) {
	path := os.Getenv("TESTVET_SARIF_SCHEMA")
	if path == "" {
		t.Skip("needs the OASIS schema; name its file in TESTVET_SARIF_SCHEMA, as .ci/check.d/sarif.sh does")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"testdata", os.Getenv("TESTVET_SARIF_LOGS")} {
		logs, _ := filepath.Glob(filepath.Join(folder, "*.sarif"))
		if len(logs) == 0 && folder != "" {
			t.Errorf("%s holds no log", folder)
		}
		for _, log := range logs {
			if err := validate(schema, log); err != nil {
				t.Errorf("%s: %v", log, err)
			}
		}
	}
}

func validate(schema *jsonschema.Schema, log string) error {
	file, err := os.Open(log)
	if err != nil {
		return err
	}
	defer file.Close()
	document, err := jsonschema.UnmarshalJSON(file)
	if err != nil {
		return err
	}
	return schema.Validate(document)
}
