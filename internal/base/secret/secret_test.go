package secret

import (
	"encoding/base64"
	"path/filepath"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

func TestMask(t *testing.T) {
	masker := New([]string{
		"STRIPE_API_KEY=sk_live_0123456789abcdefghij", "DATABASE_URL=postgres://app:h%40rd2guess@db/shop",
		"DB_PASSWORD=postgres", "SSH_AUTH_SOCK=/run/agent.sock", "GIT_AUTHOR_NAME=Ada Byron", "PIN_TOKEN=12",
		"SIGNING_SECRET=first line\nsecond line", "KEYBOARD=qwertz-layout",
	})
	for text, want := range map[string]string{
		"401 for sk_live_0123456789abcdefghij, twice: sk_live_0123456789abcdefghij": "401 for ***, twice: ***",
		"expected 'sk_live_0123456789ab…' to be ''":                                 "expected '***…' to be ''",
		"postgres://app:h%40rd2guess@db/shop refused h@rd2guess":                    "postgres://app:***@db/shop refused ***",
		"got \"first line\\nsecond line\"\n+ second line":                           "got \"***\"\n+ ***",
		"postgres, /run/agent.sock, Ada Byron, line 12, qwertz-layout":              "postgres, /run/agent.sock, Ada Byron, line 12, qwertz-layout",
	} {
		if got := masker.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestApplyReachesNestedTextAndKeepsFiles(t *testing.T) {
	type failure struct{ File, Message string }
	report := struct{ Failures []*failure }{[]*failure{nil, {"opensesame/a.go", "said opensesame"}}}
	New([]string{"TOKEN=opensesame"}).Apply(&report)
	if got := *report.Failures[1]; got != (failure{"opensesame/a.go", "said ***"}) {
		t.Errorf("got %+v", got)
	}
}

func TestLoadKnowsEveryPlaceAndSpelling(t *testing.T) {
	root := testenv.Project(t, `-- .env --
not a setting!
OPEN="never closed
-- .env.staging --
this-line = is refused by the parser
TLS_KEY="-----BEGIN KEY-----
Zq1firstline
Zq2secondline
-----END KEY-----"
DB_PASSWORD=Zq3old_value
export DB_PASSWORD=Zq4$NOT_A_VARIABLE # why
MYSQL=app:Zq5/p@ss@tcp(db:3306)/app
SEARCH_URL=https://search.test/?index=a&apiKey=Zq6%2Bquery
MIRROR=https://Zq7_token_as_user@git.test/a.git
STORE=Server=db;Pwd=Zq8 with space;Pooling=true
-- apps/web/ci.env --
MAIL_PASS='Zq9 "x"&y'
-- apps/web/package.json --
{"scripts": {"test": "CI_TOKEN=\"Zq10script\" run --pass-with-no-tests tests/unit --api-key Zq11flag -H 'Authorization: Bearer Zq12header'"}}
-- phpunit.xml.dist --
<php><env name="APP_KEY" value="Zq13phpunit"/></php>
`)
	masker := Load(root)
	for _, text := range []string{
		"Zq1firstline", "Zq2secondline", "Zq3old_value", "Zq4$NOT_A_VARIABLE", "Zq5/p@ss", "Zq5%2Fp%40ss", `Zq5\/p@ss`, "Zq6+query", "Zq6%2Bquery",
		"Zq7_token_as_user", "Zq8 with space", `Zq9 \"x\"&y`, "Zq9 &quot;x&quot;&amp;y", "Zq10script", "Zq11flag", "Zq12header", "Zq13phpunit",
	} {
		if got := masker.Mask("<" + text + ">"); got != "<***>" {
			t.Errorf("%s became %s", text, got)
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		if got := masker.Mask(base64.StdEncoding.EncodeToString([]byte(user + "Zq3old_value"))); len(got) > 13 {
			t.Errorf("the Basic header of %q became %s", user, got)
		}
	}
	if text := "tests/unit on db:3306, index=a"; masker.Mask(text) != text {
		t.Errorf("%s became %s", text, masker.Mask(text))
	}
}

func TestAWordIsMaskedOnlyWhereItIsTheSecret(t *testing.T) {
	root := testenv.Project(t, "-- .env --\nA_PASSWORD=bakery\nB_PASSWORD=integration\nC_TOKEN=failure\nD_TOKEN=x9Kq27Lm\nE_KEY=bakery/key.pem\n-- bakery/key.pem --\n")
	masker := Load(root)
	type test struct{ Tier, Name, Message, Command string }
	file := filepath.Join(root, "bakery", "key.pem")
	got := test{"integration", "bakery takes x9Kq27Lm", "bakery refused at " + file + ", vendor/integration/a.php:3, disintegration", "cd bakery && A_PASSWORD=bakery run --password bakery"}
	masker.Apply(&got)
	if want := (test{"integration", "bakery takes ***", "*** refused at " + file + ", vendor/integration/a.php:3, disintegration", "cd bakery && A_PASSWORD=*** run --password ***"}); got != want {
		t.Errorf("got %+v", got)
	}
	for _, report := range []string{
		`<testcase classname="bakery" name="a > integration"><failure message="no §">a &lt; §<![CDATA[<§>]]></failure></testcase>`,
		`{"Package":"bakery","failure":1,"ancestorTitles":["a","integration"],"Output":"a\n§"}`,
	} {
		if got := masker.MaskReport(strings.ReplaceAll(report, "§", "bakery")); got != strings.ReplaceAll(report, "§", "***") {
			t.Errorf("got %s", got)
		}
	}
}

func TestMaskCommand(t *testing.T) {
	for line, want := range map[string]string{
		"API_TOKEN='a1 b2 c3' sh run.sh --password=hunter22 $DB_TOKEN":  "API_TOKEN='***' sh run.sh --password=*** $DB_TOKEN",
		"mysql -u app -pr00tr00t && curl -u bob:w1nter99 redis://:ab@x": "mysql -u app -p*** && curl -u bob:*** redis://:***@x",
		"TOKEN=$CI_JOB_TOKEN jest --passWithNoTests src/cart":           "TOKEN=$CI_JOB_TOKEN jest --passWithNoTests src/cart",
	} {
		if got := New(nil).MaskCommand(line); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzLearnAndMask(f *testing.F) {
	f.Add("A_TOKEN=\"abc\ndef\"\nB=x://u:p4ssword@h", `<a message="abcdef">{"a":"p4ssword"}`)
	f.Fuzz(func(t *testing.T, file, text string) {
		masker := New([]string{"KNOWN_TOKEN=k9Zr41Qx"})
		masker.learnEnvFile(file)
		masker.MaskReport(text)
		if got := masker.Mask(text + " k9Zr41Qx"); strings.Contains(got, "k9Zr41Qx") {
			t.Errorf("got %q", got)
		}
	})
}

func TestMaskCodeKeepsOffsets(t *testing.T) {
	got := New([]string{"A_TOKEN=k9Zr41Qx", "B_TOKEN=basket"}).MaskCode(`basket.pay("k9Zr41Qx")`)
	if got != `basket.pay("********")` {
		t.Errorf("got %s", got)
	}
}
