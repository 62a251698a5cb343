package php_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/rules"
	"github.com/testvet/testvet/treesitter"
)

func load(t *testing.T, files *workspace.View, text string) *model.File {
	t.Helper()
	file, err := php.New(treesitter.Parse).Load(files, &source.File{Path: "tests/ATest.php", Text: text})
	if err != nil || file == nil {
		t.Fatal("not loaded:", err)
	}
	file.Outside = files
	link.File(file, link.Helpers{})
	return file
}

func noFiles(tb testing.TB) *workspace.View { return workspace.NewTree(tb.TempDir(), nil).Record() }

func TestClassify(t *testing.T) {
	files := workspace.NewTree(testenv.Project(t, `
-- phpunit.xml --
<phpunit><testsuites><testsuite name="all">
  <directory>./modules/*/checks</directory>
  <directory suffix=".php"> spec </directory>
  <directory suffix=".phpt">tests/cli</directory>
  <exclude>modules/old</exclude>
</testsuite></testsuites></phpunit>
`), nil).Record()
	for path, want := range map[string]lang.Verdict{
		"tests/Unit/CartTest.php":           lang.IsTest,
		"Tests/Acceptance/CartCest.php":     lang.IsTest,
		"modules/cart/checks/CartTest.php":  lang.IsTest,
		"modules/old/checks/CartTest.php":   lang.Maybe,
		"spec/cart.php":                     lang.Maybe,
		"tests/TestCase.php":                lang.Maybe,
		"app/Models/BloodTest.php":          lang.Maybe,
		"app/Cart.php":                      lang.NotTest,
		"tests/cli/SampleTest.php":          lang.NotTest,
		"tests/Fixtures/BrokenTest.php":     lang.NotTest,
		"tests/views/summaryTest.blade.php": lang.NotTest,
	} {
		if got := php.New(nil).Classify(files, path, false); got != want {
			t.Errorf("%s: got %d, want %d", path, got, want)
		}
	}
	if got := php.New(nil).Classify(files, "tests/Fixtures/BrokenTest.php", true); got != lang.Maybe {
		t.Errorf("a fixture that the user names: got %d", got)
	}
}

func TestTestsAreFoundAndNamed(t *testing.T) {
	file := load(t, noFiles(t), `<?php
class CartTest extends Base {
    function testAdds() {}
    /** Removes. @test */ public function removes() {}
    /** @testdox Not a test. */ public function helper() {}
    protected function testHidden() {}
    /** @dataProvider testRows */ function testSums() {}
    static function testRows() {}
}
class Stub extends Model { function testable() {} }
class Tests_Till extends Base { function test_opens() {} }
class Drawer extends Shop_Test_Case { function test_shuts() {} }
class Receipts extends Base { function testPrints() { $this->assertTrue(printed()); } }
class CartCest { function _before() {} function pays() {} private function helper() {} }
describe('cart', function () { it("holds $n", fn () => 1); });
`)
	var got []string
	for _, test := range file.Tests {
		got = append(got, test.FullName())
	}
	want := []string{
		"CartTest > testAdds", "CartTest > removes", "CartTest > testSums", "Tests_Till > test_opens", "Drawer > test_shuts",
		"Receipts > testPrints", "CartCest > pays", "cart > holds …",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConstantsAreEvaluated(t *testing.T) {
	for code, want := range map[string]string{
		`'it\'s \n'`:                       `it's \n`,
		`"a\tb\x41\$" . 0x10 . 017 . 1_0`:  "a\tbA$161510",
		`"<{$unknown}>"`:                   "<" + model.Unknown + ">",
		"<<<A\r\n  one\r\n   two\r\n  A":   "one\n two",
		"<<<'A'\n\t$one\n\n\ttwo\n\tA":     "$one\n\ntwo",
		"<<<A\n one {$unknown}\n two\n A":  "one " + model.Unknown + "\ntwo",
		`Item::class . namespace\B::class`: `Shop\ItemSpec\B`,
	} {
		file := load(t, noFiles(t), `<?php namespace Spec; use Shop\Item; f(`+code+`);`)
		if got := file.Text(file.Calls()[0].Arg(0)); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestBrokenSettingsGiveANotice(t *testing.T) {
	files := workspace.NewTree(testenv.Project(t, "-- composer.json --\n{\n-- phpunit.xml --\n<phpunit>\n"), nil).Record()
	load(t, files, "<?php")
	for name, advice := range map[string]string{"composer.json": "composer validate", "phpunit.xml": "fix the XML"} {
		if got := files.Problems()[name]; !strings.Contains(got, advice) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func FuzzAnalysis(f *testing.F) {
	f.Add(`<?php class ATest extends ATest { use ATest; /** @depends a */ function testA($a = 1) { foreach ($a as $k => [$b, 'c' => $d]) {
		try { parent::f(new class {}, "$b {$d->e}", <<<A
		$k
		A); } catch (E $e) { unset($_ENV[$k]); } finally { $a[] = match (1) { 2 => now()->addDay(), default => rand() }; } } } }`)
	f.Add(`<?php uses(A::class)->in('.'); it('a', function () use (&$a) { $this->b = $a ?: 1; expect($a)->not->b->toBe(1 |> f(...)); })->skip();`)
	var enabled []rule.Enabled
	for _, r := range rules.All() {
		enabled = append(enabled, rule.Enabled{Rule: r})
	}
	files := noFiles(f)
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 1000 || lang.IsGenerated(text) { // either may be refused
			return
		}
		if notices := rule.Run(load(t, files, text), enabled, false).Notices; len(notices) > 0 {
			t.Error(notices)
		}
	})
}
