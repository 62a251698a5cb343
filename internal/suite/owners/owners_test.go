package owners

import (
	"strings"
	"testing"
)

const harbour = `# Who looks after what
*                 @port/all
*.php             @port/back   # the old part
/docs/*           writer@example.com
cranes/           @port/cranes
/web/app/[id]/    @port/web
/web/free
/web/two\ words/  @port/space

^[Night shift][2] @port/night
/lights/
!/lights/spare.js
`

func TestTheLastRuleOfEachSectionDecides(t *testing.T) {
	for _, text := range []string{harbour, strings.ReplaceAll(harbour, "\n", "\r\n")} {
		for file, want := range map[string]string{
			"a.go": "@port/all", "deep/a.php": "@port/back", "docs/a.md": "writer@example.com", "docs/deep/a.md": "@port/all",
			"quay/cranes/x/a.php": "@port/cranes", "quay/cranes": "@port/all", "web/app/[id]/a.ts": "@port/web", "web/app/i/a.ts": "@port/all",
			"web/free/a.ts": "", "web/two words/a.ts": "@port/space", "lights/a.js": "@port/all @port/night", "lights/spare.js": "@port/all",
		} {
			if got := strings.Join(Parse(text).Of(file), " "); got != want {
				t.Errorf("%s: got %q, want %q", file, got, want)
			}
		}
	}
}

func FuzzOwnersAreNames(f *testing.F) {
	f.Add(harbour, "lights/a.js")
	f.Fuzz(func(t *testing.T, text, file string) {
		for _, name := range Parse(text).Of(file) {
			if !strings.Contains(name, "@") || !strings.Contains(text, name) {
				t.Errorf("%q is no owner of %q", name, text)
			}
		}
	})
}
