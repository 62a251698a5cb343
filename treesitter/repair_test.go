package treesitter

import (
	"slices"
	"strings"
	"testing"
)

// A repair is valid code that a grammar rejects or misreads, and a node that its right tree has.
type repairCase struct{ code, kind, text string }

var typeScriptRepairs = []repairCase{
	{"await view.findByRole<HTMLElement>('tab').focus()", "call_expression", "view.findByRole<HTMLElement>('tab')"},
	{"if (!has<Key>(k)) stop()", "call_expression", "has<Key>(k)"},
	{"await pick<\n  Row\n>(1)", "call_expression", "pick<\n  Row\n>(1)"},
	{"ready && box!.open()", "call_expression", "box!.open()"},
	{"a + b!.c!.d() * 2", "binary_expression", "b!.c!.d() * 2"},
	{"while (Date.now() - start < limit) {}", "binary_expression", "Date.now() - start"},
	{"while (now() - start < // why\n limit) {}", "binary_expression", "now() - start"},
	{"while (await rows.count() < 3) {}", "await_expression", "await rows.count()"},
	{"x = await vi.importActual<typeof import('./db')>('./db')", "await_expression", "await vi.importActual<typeof import('./db')>('./db')"},
	{"x = { ...(await original<typeof import('db')>()) }", "call_expression", "original<typeof import('db')>()"},
	{"let rows: import('db').Row<1>[] = load<import('db').Table>()", "call_expression", "load<import('db').Table>()"},
	{"let r: import('db').Row<1>[]; import('db').then(use)", "call_expression", "import('db').then(use)"},
	{"using lock = take()", "variable_declarator", "lock = take()"},
	{"await using pool = connect()", "variable_declarator", "pool = connect()"},
	{"using a: Lock = take(), b = take()", "variable_declarator", "b = take()"},
	{"for (await using file of files) { read(file) }", "for_in_statement", "for (await using file of files) { read(file) }"},
	{"using.close(); abstract.title = 1; using(2)", "call_expression", "using.close()"},
	{"import rates from './rates.json' assert { type: 'json' }", "import_clause", "rates"},
	{"export * from './rates.json' with { type: 'json' };", "string", "'./rates.json'"},
	{"import defer * as heavy from 'heavy'", "namespace_import", "* as heavy"},
	{"export type * as shapes from './shapes'", "namespace_export", "* as shapes"},
	{"interface Pipe<in A, out B, in out C> {}", "type_parameter", "C"},
	{"interface Pipe<\n  /** made */\n  out B,\n> {}", "type_parameter", "B"},
	{"let as = await rows()", "variable_declarator", "as = await rows()"},
	{"type Filter = {\n  not?: Row<1>\n  in?: string[]\n}", "property_signature", "in?: string[]"},
	{"const [a, b] = useRow<{\n  id: string\n  [key: string]: any\n} | null>(null)", "index_signature", "[key: string]: any"},
	{"spy<<K>(key: K) => void>()", "call_expression", "spy<<K>(key: K) => void>()"},
	{"String.raw`\\usr\\xml \\u0041`", "escape_sequence", `\u0041`},
	{"x = `a\x00b`", "template_string", "`a\x00b`"},
	{"x = a?.5:1", "ternary_expression", "a?.5:1"},
	{"let f: (string) => void, u: typeof undefined[]", "function_type", "(string) => void"},
	{";[a, b as unknown] = pair()", "call_expression", "pair()"},
	{"type Props = { +id: ?string, ... }", "property_identifier", "id"},
	{"// export type * from 'a'\nx = 'import defer * as b'; export type * from 'c'", "string", "'import defer * as b'"},
}

var jsxRepairs = []repairCase{
	{`x = <a href="/s?q=1&page=2">Q & A, R&D &amp; more {a && b}</a>`, "html_character_reference", "&amp;"},
	{"x = <p>this && that {a & b | c}</p>", "binary_expression", "a & b"},
	{"x = (y: any); type Exact = {| a: ?number |};", "type_alias_declaration", "type Exact = {| a: ?number |};"},
}

var phpRepairs = []repairCase{
	{"new Cart($a, ')')->add()->total;", "object_creation_expression", "new Cart($a, ')')"},
	{"f(new \\Shop\\Cart(new Item()->id)?->add());", "object_creation_expression", "new Item()"},
	{"new static()::make(); new $kind()['a'];", "object_creation_expression", "new $kind()"},
	{"new class(1) { function a() {} }->a();", "member_call_expression", "new class(1) { function a() {} }->a()"},
	{"f(new $this->kind, g()->h());", "object_creation_expression", "new $this->kind"},
	{"$c = new readonly class {};", "declaration_list", "{}"},
	{"enum Size: int { case Less = -1; const USUAL = [self::Less, ';']; case Big = Limit::MAX; function a() { switch (1) { case A == 1: b(); } } }", "function_call_expression", "b()"},
	{"class A { public string $n = '}' { get => '{' . $this->n; set { $this->n = $value; } } function a() {} }", "method_declaration", "function a() {}"},
	{"interface A { public int $n { /** cached */ get; } function a(); }", "method_declaration", "function a();"},
	{"class A { function __construct(public int $n { set(int $v) => $v; }, final public int $m) {} }", "variable_name", "$m"},
	{"class A { private(set) int $a; public protected(set) readonly int $b; readonly private int $c; }", "variable_name", "$c"},
	{"class A { function __construct(readonly private int $c) {} }", "variable_name", "$c"},
	{"$s = $t |> trim(...) |> f('|>');", "string", "'|>'"},
	{"$b = clone($a, ['n' => g()]);", "function_call_expression", "g()"},
	{"$a = clone $b = clone $c = make();", "function_call_expression", "make()"},
	{"f([<<<'T'\n  T_ and TT\n\n  T]); g(); $b = <<<T\n  b\n  T;", "function_call_expression", "g()"},
	{"$a = <<<\"T\"\r\na\r\nT . g(1 << 2, '<<<');", "function_call_expression", "g(1 << 2, '<<<')"},
	{"class A { const NAMESPACE = 'a'; }", "const_element", "NAMESPACE = 'a'"},
	{"(void) warm();", "function_call_expression", "warm()"},
	{"#[Old('x')] #[Older]\nconst LIMIT = 1;", "const_element", "LIMIT = 1"},
	{"class A { function __construct(final public private(set) int $a, final $b, readonly final (X&Y)|null $c) {} }", "property_promotion_parameter", "final $b"},
	{"class A { PRIVATE(SET) static int $a; final protected(set) ?B $b; final public function c($d) {} }", "visibility_modifier", "public"},
	{"class A { use B, C { B::d insteadof C, E; d as final; } function e() {} }", "method_declaration", "function e() {}"},
	{"$b = CLONE ($a, withProperties: [g()]);", "function_call_expression", "g()"},
	{"(VOID) [warm()];", "function_call_expression", "warm()"},
	{"$c = new #[Kept] readonly class {};", "declaration_list", "{}"},
	{"unset(new Cart()->total);", "object_creation_expression", "new Cart()"},
	{"exit(status: code(),);", "function_call_expression", "code()"},
	{"pick(new: 1, null: 2, function: g());", "argument", "function: g()"},
	{"$a = match (1) { default, => g() };", "function_call_expression", "g()"},
	{"use Shop\\{Cart, Item,};", "name", "Item"},
	{"declare(ticks=1, strict_types=1): enum(); enddeclare;", "function_call_expression", "enum()"},
	{"readonly($a); fn\\run();", "function_call_expression", "fn\\run()"},
	{"$f = greet(?, 'you', ...);", "string", "'you'"},
}

// checkRepair also wants the statements around the code intact, since a misparse can spread.
func checkRepair(t *testing.T, path, before string, c repairCase) {
	t.Helper()
	tree := mustParse(t, path, before+c.code+"\n;last();\n")
	checkShape(t, tree)
	if got := textsOf(tree, c.kind); !slices.Contains(got, c.text) {
		t.Errorf("%s: want the %s %q, got %q", path, c.kind, c.text, got)
	}
	var statements []string
	for statement := range tree.Root().Children() {
		statements = append(statements, statement.Text())
	}
	if !slices.Contains(statements, "first();") || statements[len(statements)-1] != "last();" {
		t.Errorf("%s: the statements are %q", path, statements)
	}
}

func TestTypeScriptIsRepaired(t *testing.T) {
	for _, c := range typeScriptRepairs {
		t.Run(c.code, func(t *testing.T) {
			checkRepair(t, "a.ts", "first();\n", c)
			checkRepair(t, "a.js", "first();\n", c)
		})
	}
}

func TestJSXIsRepaired(t *testing.T) {
	for _, c := range jsxRepairs {
		t.Run(c.code, func(t *testing.T) { checkRepair(t, "a.jsx", "first();\n", c) })
	}
}

func TestPHPIsRepaired(t *testing.T) {
	for _, c := range phpRepairs {
		t.Run(c.code, func(t *testing.T) { checkRepair(t, "a.php", "<?php first();\n", c) })
	}
}

func TestOperatorsSurviveTheMaskingOfAmpersands(t *testing.T) {
	tree := mustParse(t, "a.tsx", "x = <p>a & b</p>; y = c && d")
	for n := range tree.Root().Descendants() {
		if operator := n.Field("operator"); operator.Kind() != operator.Text() {
			t.Errorf("%s was read as %s", operator.Text(), operator.Kind())
		}
	}
}

func TestMasksLeaveCommentsAndStringsWhole(t *testing.T) {
	tree := mustParse(t, "a.php", "<?php class A { /* { get; */ const B = '{ get; }'; public private(set) int $n; /* } */ }")
	if got := strings.Join(textsOf(tree, "comment"), "") + textsOf(tree, "string_content")[0]; got != "/* { get; *//* } */{ get; }" {
		t.Errorf("got %q", got)
	}
}
