package rules_test

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/rules"
)

type edit struct {
	span source.Span
	text string
}

// A rewording changes how a file is written and not what it does. Each element is one change, made whole or not at all.
type rewording func(file *model.File, random *rand.Rand) [][]edit

// Words that rules might take for an excuse.
var loadedWords = []string{"smoke", "race", "tenant", "hangar", "types", "same", "cache", "panic", "equal", "lock", "close"}

// TestRewordingLosesNoFinding rewords the fixtures of the rules that judge what a test does.
func TestRewordingLosesNoFinding(t *testing.T) {
	rewordings := map[string]rewording{
		"rename": renameVariables, "retitle": translateTitles, "comment": addComments,
		"swap arms": swapArms, "guard": branchesToGuards, "extract": extractHelpers,
	}
	for name, reword := range rewordings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			changed := 0
			for _, r := range rules.All() {
				if !strings.HasPrefix(r.ID, "flaky/") && !strings.HasPrefix(r.ID, "design/") || r.ID == "design/implementation-name" ||
					name == "extract" && !slices.Contains(seeThroughHelpers, r.ID) {
					continue
				}
				changed += rewordFixtures(t, r, reword)
			}
			if changed < 10 {
				t.Errorf("it changed only %d files", changed)
			}
		})
	}
}

// rewordFixtures returns how many changed files it has checked.
func rewordFixtures(t *testing.T, r *rule.Rule, reword rewording) (changed int) {
	t.Helper()
	root := filepath.Join("..", "testdata", "rules", r.ID)
	for _, path := range filesUnder(t, root) {
		src := read(t, root, path)
		file, before := check(t, r, root, src)
		if len(before) == 0 {
			continue
		}
		for seed := range uint64(3) {
			random := rand.New(rand.NewPCG(seed, 0))
			text := applySome(src.Text, reword(file, random), random, seed == 0)
			if text == src.Text {
				continue
			}
			changed++
			if _, after := check(t, r, root, &source.File{Path: path, Text: text}); len(after) < len(before) {
				t.Errorf("%s/%s, seed %d: %d findings became %d in\n%s", r.ID, path, seed, len(before), len(after), text)
			}
		}
	}
	return changed
}

// seeThroughHelpers are the rules that need only a step's effect. The others follow values, which stay inside a function.
var seeThroughHelpers = []string{
	"flaky/fixed-wait", "flaky/leaked-state", "flaky/fixed-port", "design/no-assertion", "design/conditional-assertion", "design/skipped-test",
}

func applySome(text string, changes [][]edit, random *rand.Rand, all bool) string {
	var edits []edit
	for _, change := range changes {
		overlaps := slices.ContainsFunc(change, func(a edit) bool {
			return slices.ContainsFunc(edits, func(b edit) bool { return a.span.Lo <= b.span.Hi && b.span.Lo <= a.span.Hi })
		})
		if !overlaps && (all || random.IntN(2) == 0) {
			edits = append(edits, change...)
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(b.span.Lo, a.span.Lo) })
	for _, e := range edits {
		text = text[:e.span.Lo] + e.text + text[e.span.Hi:]
	}
	return text
}

func loadedWord(random *rand.Rand) string { return loadedWords[random.IntN(len(loadedWords))] }

func renameVariables(file *model.File, random *rand.Rand) (changes [][]edit) {
	for i, variable := range file.Vars {
		if len(variable.Writes) == 0 || variable.Writes[0].At == nil || !variable.Writes[0].At.X.Is(model.Ref) || variable.In.Enclosing(model.Test) == nil {
			continue
		}
		uses := slices.Clone(variable.Reads)
		for _, write := range variable.Writes {
			uses = append(uses, write.At.X)
		}
		name := strings.TrimPrefix(variable.Name, "$")
		mentions := regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\b`).FindAllString(file.Source.Slice(variable.In.Span), -1)
		// In { total }, the name is also that of a field.
		if len(mentions) != len(uses) || slices.ContainsFunc(uses, func(use *model.Value) bool { return use.Source() != variable.Name || use.Parent.Is(model.Field) }) {
			continue
		}
		renamed := strings.Replace(variable.Name, name, fmt.Sprintf("%s_%d", loadedWord(random), i), 1)
		var change []edit
		for _, use := range uses {
			change = append(change, edit{use.Span, renamed})
		}
		changes = append(changes, change)
	}
	return changes
}

// translateTitles gives equal titles equal translations, so it makes all its changes as one.
func translateTitles(file *model.File, random *rand.Rand) [][]edit {
	var change []edit
	word := loadedWord(random)
	for _, test := range file.Tests {
		number := crc32.ChecksumIEEE([]byte(test.Name))
		if title := test.Decl.Arg(0); title.Is(model.String) && len(title.Source()) > 2 {
			change = append(change, edit{source.Span{Lo: title.Span.Lo + 1, Hi: title.Span.Hi - 1}, fmt.Sprintf("prüft %s für Größe %d", word, number)})
		} else if test.Decl == nil && strings.HasPrefix(strings.ToLower(test.Name), "test") && file.Source.Slice(test.NameSpan) == test.Name &&
			strings.Count(file.Source.Text, test.Name+"(") == 1 {
			change = append(change, edit{test.NameSpan, fmt.Sprintf("%s_%s_%d", test.Name[:len("test")], word, number)})
		}
	}
	return [][]edit{change}
}

func addComments(file *model.File, random *rand.Rand) (changes [][]edit) {
	marker := "//"
	if file.Lang == model.GDScript {
		marker = "#"
	}
	for _, step := range file.Root.Steps {
		line := file.Source.Line(file.Source.LineOf(step.Span.Lo))
		indent := file.Source.Text[line.Lo:step.Span.Lo]
		if step.Parent == nil && strings.TrimSpace(indent) == "" {
			comment := fmt.Sprintf("%s%s %s, must not crash: x <- go f()\n", indent, marker, loadedWord(random))
			changes = append(changes, []edit{{source.Span{Lo: line.Lo, Hi: line.Lo}, comment}})
		}
	}
	return changes
}

// braces returns the span of an arm of an if, if it is written in braces.
func braces(arm *model.Block) (span source.Span, ok bool) {
	text := arm.File.Source.Slice(arm.Span)
	body := strings.TrimSpace(strings.TrimPrefix(text, "else"))
	span = source.Span{Lo: arm.Span.Hi - uint32(len(body)), Hi: arm.Span.Hi}
	return span, arm.Shape == model.Branch && arm.Cond != nil && arm.Cond.Parent.Is(model.Condition) && strings.HasPrefix(body, "{")
}

func negated(condition *model.Value) edit {
	return edit{condition.Span, "!(" + condition.Source() + ")"}
}

func swapArms(file *model.File, _ *rand.Rand) (changes [][]edit) {
	for _, arm := range file.Blocks {
		first, ok := braces(arm)
		if !ok || len(arm.Arms) > 2 || arm != arm.Arms[0] {
			continue
		}
		if len(arm.Arms) == 1 {
			changes = append(changes, []edit{negated(arm.Cond), {first, "{} else " + file.Source.Slice(first)}})
		} else if second, ok := braces(arm.Arms[1]); ok {
			changes = append(changes, []edit{negated(arm.Cond), {first, file.Source.Slice(second)}, {second, file.Source.Slice(first)}})
		}
	}
	return changes
}

// branchesToGuards turns an if that ends a test into an early return.
func branchesToGuards(file *model.File, _ *rand.Rand) (changes [][]edit) {
	for _, arm := range file.Blocks {
		body, ok := braces(arm)
		if !ok || len(arm.Arms) > 1 || arm.Parent.Role != model.Test || strings.TrimSpace(file.Source.Text[body.Hi:arm.Parent.Span.Hi]) != "}" {
			continue
		}
		header := file.Source.Text[file.Source.Line(file.Source.LineOf(arm.Cond.Span.Lo)).Lo:arm.Cond.Span.Lo]
		if !strings.Contains(header, ";") { // Go's if can declare what its arm uses
			changes = append(changes, []edit{negated(arm.Cond), {body, "{ return; }\n" + file.Source.Text[body.Lo+1:body.Hi-1]}})
		}
	}
	return changes
}

// extractHelpers moves statements of a test into functions of their own.
func extractHelpers(file *model.File, _ *rand.Rand) (changes [][]edit) {
	for i, step := range file.Root.Steps {
		statement := step
		if step.Parent.Is(model.Await) {
			statement = step.Parent
		}
		line := file.Source.Line(file.Source.LineOf(statement.Span.Lo))
		startsLine := strings.TrimSpace(file.Source.Text[line.Lo:statement.Span.Lo]) == ""
		isFlat := !slices.ContainsFunc(slices.Collect(step.Parts()), func(part *model.Value) bool { return part.Is(model.Func) })
		if !step.Is(model.Call) || statement.Parent != nil || step.In.Func().Role != model.Test || !startsLine || !isFlat || statement.Span.Hi > line.Hi {
			continue
		}
		// A helper that removes state is taken to tidy up, and a receive from a timer is read with the timer's making.
		if file.API(step).Has(model.Clears) || strings.HasPrefix(step.Source(), "<-") {
			continue
		}
		format := map[model.Lang]string{model.Go: "step%[1]d := func() { %[2]s }; step%[1]d()", model.JS: "const step%[1]d = () => { %[2]s }; step%[1]d()"}[file.Lang]
		if statement != step && file.Lang == model.JS {
			format = "const step%[1]d = async () => { %[2]s }; await step%[1]d()"
		}
		if format != "" {
			changes = append(changes, []edit{{statement.Span, fmt.Sprintf(format, i, statement.Source())}})
		}
	}
	return changes
}
