package native

import (
	"context"
	"errors"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/testvet/testvet/internal/analysis/syntax"
)

var samples = map[string]func() *Language{"sample.ts": TypeScript, "sample.tsx": TSX, "sample.php": PHP, "sample.gd": GDScript}

func readSample(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// throughGoAPI flattens the tree that smacker's own API gives.
func throughGoAPI(tb testing.TB, l *Language, text string) (entries []syntax.Entry) {
	tb.Helper()
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(sitter.NewLanguage(l.pointer))
	tree, err := parser.ParseCtx(context.Background(), nil, []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	var visit func(parent uint32)
	visit = func(parent uint32) {
		n, index := cursor.CurrentNode(), uint32(len(entries))
		entry := syntax.Entry{
			Symbol: min(uint16(n.Symbol()), uint16(len(l.grammar.Kinds)-1)), Parent: parent, Lo: n.StartByte(), Hi: n.EndByte(),
			Field: uint8(slices.Index(l.grammar.Fields, cursor.CurrentFieldName())),
		}
		for flag, isSet := range map[uint8]bool{
			syntax.Named: n.IsNamed(), syntax.Missing: n.IsMissing(), syntax.Error: n.IsError(), syntax.Extra: n.IsExtra() && !n.IsError(),
		} {
			if isSet {
				entry.Flags |= flag
			}
		}
		entries = append(entries, entry)
		if cursor.GoToFirstChild() {
			for more := true; more; more = cursor.GoToNextSibling() {
				visit(index)
			}
			cursor.GoToParent()
		}
		entries[index].End = uint32(len(entries))
	}
	visit(0)
	return entries
}

func TestValidCodeNeedsNoRuntimeAndGetsItsTree(t *testing.T) {
	for name, language := range samples {
		text := readSample(t, name)
		for _, text := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "é", "\xe9\xf0\x9f")} {
			tree, err := language().parseValid(text)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if !slices.Equal(tree.Entries, throughGoAPI(t, language(), text)) {
				t.Errorf("%s: the trees differ", name)
			}
		}
	}
}

func TestCorruptedCodeGetsTheTreeOfTheRuntime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"sample.ts", "sample.tsx", "sample.php", "sample.gd"} {
		whole, language := readSample(t, name), samples[name]()
		for range 100 {
			lo := random.IntN(len(whole))
			hi := min(lo+random.IntN(1<<random.IntN(11)), len(whole))
			text := whole[:lo] + string([]byte{byte(random.IntN(256))}) + whole[hi:]
			tree, err := language.Parse(text, time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(tree.Entries, throughGoAPI(t, language, text)) {
				t.Fatalf("%s: the trees differ for\n%s", name, text)
			}
		}
	}
}

// piece is a paragraph of the sample with a name.
type piece struct{ name, text string }

func pieces(tb testing.TB) (all []piece) {
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		head := map[string]string{"sample.php": "<?php\n"}[name]
		for paragraph := range strings.SplitSeq(strings.TrimPrefix(readSample(tb, name), head), "\n\n") {
			all = append(all, piece{name, head + paragraph + "\n"})
		}
	}
	return all
}

// compareWithRuntime reports whether the direct path took the text. Its arena is no larger than
// asked for, since AddressSanitizer can only guard an end that the parse reaches.
func compareWithRuntime(t *testing.T, l *Language, room uint16, text string) (compared bool) {
	t.Helper()
	text = strings.Clone(text) // so that nothing valid lies beyond its end
	direct, err := l.parseIn(newArena(8*int(room)), text)
	if err != nil {
		return false
	}
	stock, err := l.parseAny(text, time.Minute)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	// Among nested uses of <, the runtime can take f<A, B>(c) for two comparisons. TypeScript does not, and nor do we.
	if !slices.Equal(direct.Entries, stock.Entries) && (len(stock.Errors) > 0 || typeArguments(direct) <= typeArguments(stock)) {
		t.Errorf("the trees differ for %q", text)
	}
	return true
}

func typeArguments(tree *syntax.Tree) (count int) {
	for node := range tree.Root().Descendants() {
		if node.Kind() == "type_arguments" {
			count++
		}
	}
	return count
}

func TestAnOperatorBeforeAComparisonTakesOnlyItsOperand(t *testing.T) {
	for _, operator := range []string{"await", "!", "-", "typeof", "void", "new", "++", "c -", "c &&", "c ? d :", "() =>"} {
		for _, rest := range []string{"a < b", "a() < b?.c()", "a<T>(b)", "a < b && c > d"} {
			compareWithRuntime(t, TypeScript(), math.MaxUint16, "f("+operator+" "+rest+")")
		}
	}
}

var mutations = flag.Int("mutations", 500, "how many texts the seeded fuzzing tries")

// Go's fuzzer sees no coverage in C and takes no seed. Moving pieces of code keeps more texts valid, and is repeatable.
func TestSeededFuzzingGetsTheTreeOfTheRuntime(t *testing.T) {
	random, all, compared := rand.New(rand.NewPCG(3, 4)), pieces(t), 0
	for range *mutations {
		from := all[random.IntN(len(all))]
		text, room := from.text, uint16(math.MaxUint16)
		for range 1 + random.IntN(2) {
			at, lo := random.IntN(len(text)+1), random.IntN(len(from.text))
			added := from.text[lo:min(len(from.text), lo+random.IntN(1<<random.IntN(6)))]
			if random.IntN(4) == 0 {
				added += string([]byte{byte(random.IntN(256))})
			}
			text = text[:at] + added + text[min(len(text), at+random.IntN(1<<random.IntN(5))):]
		}
		if random.IntN(8) == 0 {
			room = uint16(random.IntN(8*len(text) + 1))
		}
		if compareWithRuntime(t, samples[from.name](), room, text) {
			compared++
		}
	}
	if compared < *mutations/10 {
		t.Errorf("only %d of %d texts were valid enough to compare", compared, *mutations)
	}
}

func FuzzDirectPathGetsTheTreeOfTheRuntime(f *testing.F) {
	names := slices.Sorted(maps.Keys(samples))
	for _, seed := range pieces(f) {
		f.Add(uint8(slices.Index(names, seed.name)), uint16(math.MaxUint16), seed.text)
	}
	f.Fuzz(func(t *testing.T, sample uint8, room uint16, text string) {
		compareWithRuntime(t, samples[names[int(sample)%len(names)]](), room, text)
	})
}

func TestATimeoutCanBeToldApart(t *testing.T) {
	_, err := TSX().Parse(strings.Repeat("= ) ", 100_000), 0)
	var timeout interface{ Timeout() bool }
	if !errors.As(err, &timeout) || !timeout.Timeout() {
		t.Errorf("got %v, want a timeout", err)
	}
}

func TestTextTooLargeForAPooledArenaParses(t *testing.T) {
	const lines = 40_000
	tree, err := TypeScript().parseValid(strings.Repeat("expect(sum(1, 2)).toBe(3)\n", lines))
	if err != nil {
		t.Fatal(err)
	}
	if got := len(slices.Collect(tree.Root().Children())); got != lines {
		t.Errorf("got %d statements", got)
	}
}

// BenchmarkParse sets our parser beside the runtime, both with flattening.
func BenchmarkParse(b *testing.B) {
	for name, language := range samples {
		text := readSample(b, name)
		for way, parse := range map[string]func() (*syntax.Tree, error){
			"tables":  func() (*syntax.Tree, error) { return language().parseValid(text) },
			"runtime": func() (*syntax.Tree, error) { return language().parseAny(text, time.Minute) },
		} {
			b.Run(name+"/"+way, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if _, err := parse(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
