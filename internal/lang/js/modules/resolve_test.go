package modules_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/workspace"
)

const monorepo = `
-- pnpm-workspace.yaml --
packages: ['apps/*', 'libs/**']
-- libs/config/package.json --
{"name": "@org/config"}
-- libs/config/base.json --
{"compilerOptions": {"paths": {"~shared/*": ["../ui/src/*"], "~shared/deep/*": ["../ui/deep/*"], "~own/*": ["${configDir}/src/*"]}}}
-- libs/ui/package.json --
{"name": "@org/ui", "exports": {".": {"types": "./dist/index.d.ts", "import": "./dist/index.js"}, "./testing/*": "./src/testing/*.ts"}}
-- libs/ui/src/index.tsx --
-- libs/ui/src/testing/render.ts --
-- libs/ui/deep/x.ts --
-- apps/web/package.json --
{"name": "web", "imports": {"#db": "./src/db.js"}}
-- apps/web/tsconfig.json --
{"extends": ["@org/config/base.json", "./tsconfig"]}
-- apps/web/src/db.ts --
-- apps/web/src/db.test.ts --
-- apps/web/src/größe/index.mjs --
-- apps/web/node_modules/left/index.js --
-- apps/broken/tsconfig.json --
{"compilerOptions":
`

func TestResolve(t *testing.T) {
	files := workspace.NewTree(testenv.Project(t, monorepo), nil).Record()
	aliases := []modules.Alias{{Pattern: regexp.MustCompile(`^@/(.*)$`), Target: "apps/web/src/$1"}}
	for specifier, want := range map[string]string{
		"./db":                   "apps/web/src/db.ts",
		"./db.js":                "apps/web/src/db.ts",
		"./größe":                "apps/web/src/größe/index.mjs",
		"#db":                    "apps/web/src/db.ts",
		"@/db":                   "apps/web/src/db.ts",
		"@org/ui":                "libs/ui/src/index.tsx",
		"@org/ui/testing/render": "libs/ui/src/testing/render.ts",
		"~shared/testing/render": "libs/ui/src/testing/render.ts",
		"~shared/deep/x":         "libs/ui/deep/x.ts",
		"~own/db":                "apps/web/src/db.ts",
		"left":                   "",
		"../node_modules/left":   "",
		"../../../../outside":    "",
	} {
		if got := modules.Resolve(files, "apps/web/src", specifier, aliases); got != want {
			t.Errorf("%s: got %q, want %q", specifier, got, want)
		}
	}
	if problems := files.Problems(); len(problems) != 0 {
		t.Errorf("got problems %v", problems)
	}
}

func TestBrokenSettingsAreNamed(t *testing.T) {
	files := workspace.NewTree(testenv.Project(t, monorepo), nil).Record()
	if got := modules.Resolve(files, "apps/broken", "@org/ui", nil); got != "libs/ui/src/index.tsx" {
		t.Errorf("got %q", got)
	}
	if got := files.Problems()["apps/broken/tsconfig.json"]; !strings.Contains(got, "not a JSON object") {
		t.Errorf("got problem %q", got)
	}
}
