package formula

import (
	"strings"
	"testing"
)

var testScope = Scope{
	Names: []Name{{"price", 0}, {"unit count", 1}, {"tier", 2}, {"due", 3}, {"note", 4}, {"数量", 1}, {"count", 1}},
	Words: []string{"gold"},
}

func testEnv(slot int) Value {
	price, _ := ParseNumber("0.10")
	due, _ := ParseDate("2024-02-28")
	return []Value{price, integer(3), text("gold"), due, {Kind: Empty}}[slot]
}

func TestEval(t *testing.T) {
	for expression, want := range map[string]string{
		`price * unit count`:                   "0.3",
		`price + 0.2 == 0.3`:                   "true",
		`0.12345678901234567891 * 10`:          "1.2345678901234567891",
		`1 / 3 * 3`:                            "1",
		`round(2.5) + round(-2.5) + round(.4)`: "0",
		`round_even(2.5) * 100 + round_even(3.5) * 10 + round_even(-2.5)`: "238",
		`round_even(0.251, 1)`: "0.3",
		`price BETWEEN 0.1 AND 0.2 and count not between 4 and 9`:              "true",
		`due between 2024-02-29 and 2024-12-31`:                                "false",
		`round(1.005, 2)`:                                                      "1.01",
		`floor(-1.5) * 100 + ceil(1.2) * 10 + int(-1.9)`:                       "-181",
		`min(count, 2, 5) + MAX(1, 2) ** 3 % 5`:                                "5",
		`Tier = 'gold' AND NOT count > 3`:                                      "true",
		`tier == gold && 1 <= count <= 3`:                                      "true",
		`tier ＝ “gold” かつ 数量 ≧ ３`:                                              "true",
		`tier not in ("basic", "a = (b)")`:                                     "true",
		`count in 4..9 or tier <> "gold"`:                                      "false",
		`due + 2`:                                                              "2024-03-01",
		`due < 2024-02-29 and month(due) == 2`:                                 "true",
		`date("2024-03-01") - due`:                                             "2",
		`note is empty and note == nil and note != "x"`:                        "true",
		`(note ?? 5) + len(tier)`:                                              "9",
		`count > 2 ? upper(tier) + "!" : "no"`:                                 "GOLD!",
		`tier startsWith "go" and "ol" in tier`:                                "true",
		`7 // 2 * 3 + 2 * 7 // 4 - -7 // 2`:                                    "16",
		`1.5 if count > 3 else 2.5 if tier == "gold" else 3.5`:                 "2.5",
		`max(1 if count > 2 else 9, 0) + (10 if note else 20)`:                 "unknown",
		`max(1 if count in (2, 3) else 9, 0) + (0.5 if (count > 5) else 0.25)`: "1.25",
		`"a if b else c" if count == 3 else ""`:                                "a if b else c",
		`IF(count > 2, 1, 2) + if(count > 3, 10, 20) + coalesce(note, 300)`:    "321",
		`(200 * 7.5%) + count % 2 + count mod 2`:                               "17",
		`count + 1,000,000 + max(1,200)`:                                       "1000203",
		`tier.startswith("g") and endsWith(tier, "d") and tier starts with "go" and tier contains ("l")`: "true",
		`due.year + (due - 2024-02-01).days + float(count)`:                                              "2054",
		`tier[1:3] + tier[0] + tier[-1:] + left(tier, 9) + right(tier, 2) + tier[3:1]`:                   "olgdgoldld",
		`int(due[:4]) + clamp(count, 5, 9) + clamp(count, 0, 2)`:                                         "2031",
		`tier is one of [gold] and count is not in (1, 2) and count is at least 3 and note is missing`:   "true",
		`tierが「gold」かつ数量が3以上かつnoteが空かつdueが2024-02-28以前`:                                                  "true",
		`数量 が 3 未満 または note が空でない または priceが数量より大きい`:                                                     "false",
		`tier[-1] + tier[-4] + tier[count] + tier[9]`:                                                    "dgd",
		`right(tier, 0) + left(tier, 0) == ""`:                                                           "true",
		`left(tier, -1)`:                                                                                 "unknown",
		`round(1250, -2) + floor(19, -1)`:                                                                "1310",
		`due + 2 days - due > 1 day`:                                                                     "true",
		`数量>=3かつ数量<4`:                                                                                    "true",
		`note is blank`:                                                                                  "true",
		`note > 1 or count == 3`:                                                                         "true",
		`note > 1 and count == 3`:                                                                        "unknown",
		`count / 0`:                                                                                      "unknown",
		`tier > 1`:                                                                                       "unknown",
		`((9 ** 30) ** 30) ** 30`:                                                                        "unknown",
	} {
		parsed, err := Parse(expression, testScope)
		if err != nil {
			t.Errorf("%s: %v", expression, err)
			continue
		}
		value := parsed.Eval(testEnv)
		got := value.String()
		if value.Kind == Unknown {
			got = "unknown"
		}
		if got != want {
			t.Errorf("%s = %s, want %s", expression, got, want)
		}
	}
}

func TestWhatCannotBeComputedIsRefused(t *testing.T) {
	for _, expression := range []string{
		"A record is left out", "prices > 1", "now()", "count /* 2 */", "price + 10%", "price / 10%", `tier == "gold`, "price.cents", "min(count, 1,500)", "max(count,1,000)", "tierが「gold」以外", "noteが空港", "$slot9", "",
		strings.Repeat("(", 1900) + "1" + strings.Repeat(")", 1899), strings.Repeat("1+", MaxLength) + "1",
		strings.Repeat("(", 40) + "count" + strings.Repeat(" in [1,2])", 40),
	} {
		if _, err := Parse(expression, testScope); err == nil {
			t.Errorf("%.40q was accepted", expression)
		}
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{`round(price * 数量, 2) >= 1 or tier in ("a", 'b')`, `due - 2024-01-01 > 3 ? note ?? 1 : -count % 2`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		parsed, err := Parse(expression, testScope)
		if err != nil {
			return
		}
		for _, rounding := range parsed.Roundings() {
			rounding.AtEdge(testEnv)
		}
		if first, second := parsed.Eval(testEnv), parsed.Eval(testEnv); first.String() != second.String() {
			t.Errorf("evaluating changed an operand: %s, then %s", first, second)
		}
	})
}
