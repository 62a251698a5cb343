package native

import (
	"context"
	"errors"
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

// FuzzDirectPathGetsTheTreeOfTheRuntime also varies the arena, whose end AddressSanitizer can only guard if a parse reaches it.
func FuzzDirectPathGetsTheTreeOfTheRuntime(f *testing.F) {
	names := slices.Sorted(maps.Keys(samples))
	for i, name := range names {
		head := map[string]string{"sample.php": "<?php\n"}[name]
		for paragraph := range strings.SplitSeq(strings.TrimPrefix(readSample(f, name), head), "\n\n") {
			f.Add(uint8(i), uint16(math.MaxUint16), head+paragraph+"\n")
			f.Add(uint8(i), uint16(len(paragraph)), head+paragraph)
		}
	}
	f.Fuzz(func(t *testing.T, sample uint8, room uint16, text string) {
		language := samples[names[int(sample)%len(names)]]()
		text = strings.Clone(text) // so that nothing valid lies beyond its end
		direct, err := language.parseIn(newArena(8*int(room)), text)
		if err != nil {
			return // the runtime would take over
		}
		if stock, err := language.parseAny(text, time.Minute); err != nil || !slices.Equal(direct.Entries, stock.Entries) {
			t.Errorf("the trees differ for %q (%v)", text, err)
		}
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
