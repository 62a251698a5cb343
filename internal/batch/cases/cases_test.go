package cases_test

import (
	"bytes"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/verify"
	"github.com/testvet/testvet/internal/batch/wording"
)

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer("\r\n", "\n", "| 1000 |", "| 30 |", "3,000件", "30").Replace(string(text))
}

func tickets(t testing.TB) string { return read(t, "../starter/SPEC.en.md") }

func generate(t *testing.T, text string, seed uint64) *cases.Plan {
	t.Helper()
	s, err := spec.Parse(&source.File{Path: "SPEC.md", Text: text}, nil)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := cases.Generate(t.Context(), s, seed, wording.English)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func encode(t *testing.T, plan *cases.Plan) []byte {
	t.Helper()
	data, err := plan.Data.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// variants are specifications of many shapes.
func variants(t testing.TB) []string {
	base := tickets(t)
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(base) }
	return []string{
		base, read(t, "../testdata/parcels/SPEC.md"),
		edit("| Input | CSV", "| Input | JSON Lines", "left out, exit", "nothing stored, exit"),
		edit("| Key | ticket_id", "| Key | ticket_id, age", "T[0-9]{5}", `(AB|C)-\d{1,3}[^,]?`, "0..120", "-5..5"),
		edit("string | yes | pattern `T[0-9]{5}`", "integer | yes | 1..12", "length 1..30", "length 1", "1.00..500.00", ""),
		edit("| (none) | `event == \"sell\"` | sold |\n", "", "| used |", "| sold |", "pattern `T[0-9]{5}`", "length 3..8"),
		edit("age < 16 or", "age * fare > 999.5 or holder startsWith \"Dr\" or valid_on > 2025-01-31 or age % 7 == 3 or"),
		edit("| Input | CSV", "| Input | TSV, UTF-16LE, no header", "2024-01-01..2029-12-31", "YYYY年MM月DD日"),
		base[:strings.Index(base, "## States")],
		"## Job\n|Setting|Value|\n|-|-|\n|Command|j {input}|\n|Volume|5|\n## Inputs\n|Field|Type|\n|-|-|\n|a|string|\n## Outputs\n|Field|Type|\n|-|-|\n|a|string|",
	}
}

func TestDataHoldsToItsSpecification(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../dataset/schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range variants(t) {
		for seed := range uint64(2) {
			plan := generate(t, text, seed)
			encoded := encode(t, plan)
			stored, err := dataset.Decode(string(encoded))
			if err != nil {
				t.Fatal(err)
			}
			if _, err := verify.Check(plan.Spec, stored); err != nil {
				t.Errorf("variant %d, seed %d: %v", i, seed, err)
			}
			if value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(encoded)); seed == 0 && schema.Validate(value) != nil {
				t.Errorf("variant %d: %v", i, schema.Validate(value))
			}
			checkCoverage(t, plan)
		}
	}
}

func checkCoverage(t *testing.T, plan *cases.Plan) {
	t.Helper()
	for _, row := range plan.Matrix {
		for _, cell := range row.Cells {
			if (len(cell.Cases) == 0) == (cell.Reason == "") {
				t.Errorf("%s has a cell with %d cases and the reason %q", row.Name, len(cell.Cases), cell.Reason)
			}
		}
	}
	for _, requirement := range plan.Spec.Requirements {
		if !slices.ContainsFunc(plan.Data.Cases, func(c *dataset.Case) bool { return slices.Contains(c.Requirements, requirement.ID) }) {
			t.Errorf("%v has no case", requirement)
		}
	}
}

func TestTheSeedDecidesTheData(t *testing.T) {
	first := encode(t, generate(t, tickets(t), 7))
	if !bytes.Equal(first, encode(t, generate(t, tickets(t), 7))) || bytes.Equal(first, encode(t, generate(t, tickets(t), 8))) {
		t.Error("the same seed must give the same data, and another seed other data")
	}
}

func TestBoundariesAndConstantsAreProbed(t *testing.T) {
	plan := generate(t, strings.Replace(tickets(t), "and fare > 300", "and fare * age > 3000", 1), 1)
	probed := map[string]bool{}
	for _, c := range plan.Data.Cases {
		for _, file := range c.Runs {
			for _, record := range file.Records {
				for i, value := range record.Values {
					probed[fmt.Sprint(plan.Data.Fields[i], "=", value, record.Breaks)] = true
				}
			}
		}
	}
	for want := range strings.FieldsSeq(`age=-1[IF-004:range] age=0[] age=1[] age=119[] age=120[] age=121[IF-004:range]
		age=15[] age=16[] age=17[] age=64[] age=65[] age=66[] fare=0.99[IF-005:range] fare=500.01[IF-005:range]
		valid_on=2024-02-29[] valid_on=2025-02-29[IF-006:type] valid_on=[] event=SELL[IF-002:values] event=admit[ST-000]`) {
		if !probed[want] {
			t.Errorf("no record has %s", want)
		}
	}
	exact := false
	for _, turn := range plan.Turns {
		for _, record := range turn.Records {
			product := record.Value(3).Num
			exact = exact || turn.Requirement.ID == "BR-003" && record.Cells[1] == "refund" &&
				new(big.Rat).Mul(product, record.Value(4).Num).RatString() == "3000"
		}
	}
	if !exact {
		t.Error("no refund has a product of exactly 3000")
	}
	if events := plan.Events; len(events.Cells) != 4 || len(events.Events) != 3 || !events.Cells[1][1].Legal || events.Cells[2][1].Legal {
		t.Errorf("states and events: %+v", events)
	}
}

func TestRulesOnPartsOfACodeAreReached(t *testing.T) {
	plan := generate(t, strings.Replace(tickets(t), `event == "refund" and fare > 300`, `ticket_id[1:3] == "90" and ticket_id[-3:-1] == "71"`, 1), 1)
	if !strings.Contains(string(encode(t, plan)), `"T9071`) {
		t.Errorf("no record has both parts; problems %v", plan.Problems)
	}
}

func TestInvalidValuesComeOnEveryPath(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range generate(t, tickets(t), 1).Data.Cases {
		for _, file := range c.Runs {
			for _, record := range file.Records {
				seen[fmt.Sprint(record.Values[1], " ", record.Values[3], record.Breaks)] = true
			}
		}
		if c.Name == "age: just above the maximum (121)" && !slices.Equal(c.Requirements, []string{"IF-004", "JOB-INVALID"}) {
			t.Errorf("no rule applies to an invalid record, but %s is traced to %v", c.ID, c.Requirements)
		}
	}
	for _, event := range []string{"sell", "admit", "refund"} {
		if !seen[event+" 121[IF-004:range]"] {
			t.Errorf("no record with %s is too old", event)
		}
	}
}

func TestProblemsNameTheirLine(t *testing.T) {
	clean := tickets(t)
	if problems := generate(t, clean, 1).Problems; len(problems) > 0 {
		t.Errorf("a sound specification has problems: %v", problems)
	}
	for _, c := range []struct{ from, to, at, want string }{
		{"| otherwise", "| `age > 16 and age < 65`", "| BR-001", "gap: No rule gives price a value for age=16"},
		{"| otherwise", "| `age >= 16 and age <= 65`", "| BR-002", "overlap: BR-002 and BR-001"},
		{"round(fare / 2, 2)", "fare / 2", "| BR-001", "gap: price has more than 2 decimals"},
		{"fare > 300", "fare > 500", "| BR-003", "contradiction: No valid record"},
		{"0..120", "0..15", "| BR-002", "contradiction: No valid record"},
		{`"refund" and`, `"Refund" and`, "| BR-003", `contradiction: event is compared with "Refund"`},
		{`== "admit"`, `!= "sell"`, "| sold | `event == \"refund", "overlap: This transition"},
		{"| sold | `event == \"admit", "| Sold | `event == \"admit", "| sold | `event == \"admit", `gap: No transition leads to the state "Sold"`},
		{"create, read, update", "create, read", "| sold | `event == \"admit", "contradiction: This transition needs the action update"},
		{"| price |", "| tax |", "| price |", "gap: No rule gives the output field tax"},
	} {
		want := fmt.Sprintf("%d %s", 1+strings.Count(clean[:strings.Index(clean, c.at)], "\n"), c.want)
		var got []string
		for _, problem := range generate(t, strings.Replace(clean, c.from, c.to, 1), 1).Problems {
			got = append(got, fmt.Sprintf("%d %s: %s", problem.Line, problem.Kind, wording.English.Of(problem.Text)))
		}
		if !slices.ContainsFunc(got, func(problem string) bool { return strings.HasPrefix(problem, want) }) {
			t.Errorf("%s: got %q, want %q", c.to, got, want)
		}
	}
}

func TestAnEmptyFieldMayHaveARuleOfItsOwn(t *testing.T) {
	const head = "## Job\n- Command: j {input}\n- Volume: 5\n- Invalid record: left out, exit 1\n- Malformed file: exit 2\n" +
		"## Inputs\n|Field|Type|Required|\n|-|-|-|\n|charge|integer|no|\n## Outputs\n|Field|Type|\n|-|-|\n|zone|string|\n" +
		"## Rules\n|When|Then|\n|-|-|\n|charge < 20|zone = 'depot'|\n|charge >= 20|zone = 'street'|\n"
	for rule, want := range map[string]string{"|charge is empty|zone = 'rack'|": "rack", "|otherwise|zone = 'rack'|": "?"} {
		plan := generate(t, head+rule, 1)
		if got := oracle.Judge(plan.Spec, []string{""}, spec.None).Show(plan.Spec.SlotOf("zone")); got != want || (len(plan.Problems) == 0) != (want != "?") {
			t.Errorf("%s: got %s, want %s; problems %v", rule, got, want, plan.Problems)
		}
	}
}

func TestProseRulesMakeNoSureCases(t *testing.T) {
	rules := "| BR-006 | `age > 110` | The record is rejected and the shop is called | 2 |\n| BR-007 | `fare < 5` | The price is waived | 3 |\n| BR-005"
	plan := generate(t, strings.Replace(tickets(t), "| BR-005", rules, 1), 1)
	cheap := 0
	for _, c := range plan.Data.Cases {
		for _, file := range c.Runs {
			for _, record := range file.Records {
				if c.Level != spec.Automatic || len(record.Breaks) > 0 || file.Malformed() {
					continue
				}
				v := oracle.Judge(plan.Spec, record.Values, spec.None)
				if v.Value(3).Num.Cmp(big.NewRat(110, 1)) > 0 {
					t.Errorf("%s takes %v for valid", c.ID, record.Values)
				}
				if waived := v.Value(4).Num.Cmp(big.NewRat(5, 1)) < 0; waived != (len(v.Expect(plan.Spec.SlotOf("price")).Options) == 0) {
					t.Errorf("%s expects the price %s for %v", c.ID, v.Show(plan.Spec.SlotOf("price")), record.Values)
				} else if waived {
					cheap++
				}
			}
		}
	}
	if cheap == 0 {
		t.Error("no fare is below 5")
	}
}

func TestAnAbortHidesNoInvalidValue(t *testing.T) {
	plan := generate(t, strings.Replace(tickets(t), "left out, exit", "nothing stored, exit", 1), 1)
	for _, c := range plan.Data.Cases {
		for _, file := range c.Runs {
			if invalid := slices.DeleteFunc(slices.Clone(file.Records), func(r dataset.Record) bool { return len(r.Breaks) == 0 }); c.Field != "" && len(invalid) > 1 {
				t.Errorf("%s has %d invalid records in one file", c.Name, len(invalid))
			}
		}
	}
}

func TestTheCheckRefusesWrongData(t *testing.T) {
	plan := generate(t, tickets(t), 1)
	encoded := string(encode(t, plan))
	for _, edit := range [][3]string{
		{`"121"`, `"120"`, "claims to break [IF-004:range] but breaks []"},
		{`"sell"`, `"Sell"`, "claims to break [] but breaks [IF-002:values]"},
		{`"sell"`, `"admit"`, "breaks [ST-000]"},
		{`"breaks_several":true,`, ``, "not marked"},
		{`"id":"TC-002"`, `"id":"../x"`, "its ID"},
		{`"level":2`, `"level":1`, "cannot be level 1"},
		{`"state":"sold"`, `"state":"lost"`, "stored row"},
	} {
		data, err := dataset.Decode(strings.Replace(encoded, edit[0], edit[1], 1))
		if err == nil {
			_, err = verify.Check(plan.Spec, data)
		}
		if err == nil || !strings.Contains(err.Error(), edit[2]) {
			t.Errorf("%s → %s: got %v, want %s", edit[0], edit[1], err, edit[2])
		}
	}
}

func FuzzSpecification(f *testing.F) {
	for _, text := range append(variants(f), read(f, "../starter/SPEC.json")) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := spec.Parse(&source.File{Path: "SPEC", Text: text}, nil)
		if err != nil {
			return
		}
		s.Job.Volume.Records = 5
		plan, err := cases.Generate(t.Context(), s, 1, s.Language)
		if err != nil {
			return
		}
		if _, err := verify.Check(s, plan.Data); err != nil {
			t.Error(err)
		}
	})
}
