package packages

import "testing"

func TestSeedDependsOnGoMod(t *testing.T) {
	for text, works := range map[string]bool{
		"":                                       true,
		"go 1.23.9":                              true,
		"go 1.24":                                false,
		"go 1.24rc1\r\nfuture directive\r\n":     false,
		"go 1.26\ngodebug randseednop=0":         true,
		"go 1.21\ngodebug (\n randseednop=1\n)":  false,
		"go 1.26\nrequire (\n this is not valid": true,
	} {
		if got := readModule(".", "module m\n"+text).SeedWorks; got != works {
			t.Errorf("%q: SeedWorks = %v", text, got)
		}
	}
}

func TestImportPathsBecomeFolders(t *testing.T) {
	module := readModule("svc", "module \"example.com/svc\"\nreplace (\n example.com/kit v1.0.0 => ../kit\n example.com/far => example.com/fork v1.0.0\n)\n")
	for importPath, want := range map[string]string{
		"example.com/svc":          "svc",
		"example.com/svc/testutil": "svc/testutil",
		"example.com/kit/wait":     "kit/wait",
		"example.com/svcs":         "",
		"example.com/far":          "",
		"time":                     "",
	} {
		if got, _ := module.Folder("svc", importPath); got != want {
			t.Errorf("%s is in %q, want %q", importPath, got, want)
		}
	}
}
