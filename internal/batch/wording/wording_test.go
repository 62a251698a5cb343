package wording

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestLanguagesTakeTheSameArguments(t *testing.T) {
	placeholder := regexp.MustCompile(`\{\d\}`)
	arguments := func(phrase string) []string {
		return slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(phrase, -1))))
	}
	for key, english := range catalogue()[English] {
		if japanese := catalogue()[Japanese][key]; japanese == "" || !slices.Equal(arguments(english), arguments(japanese)) {
			t.Errorf("%s: %q and %q differ in their arguments", key, english, japanese)
		}
	}
}

func TestEveryKeyInTheCodeHasAPhrase(t *testing.T) {
	key := regexp.MustCompile(`"((?:draft|rejects|probe|problem|case|judge|skip|na|sum|summary|actual|expected|input|ask|answer|intro|column|fate|state)\.[a-z-]*[a-z])"`)
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		code, err := os.ReadFile(path)
		for _, match := range key.FindAllStringSubmatch(string(code), -1) {
			if catalogue()[English][match[1]] == "" {
				t.Errorf("%s: no phrase for %s", path, match[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestArgumentsStayText(t *testing.T) {
	if got, want := Japanese.Say("input.record", "{2} %d", T("fate.accepted")), "{2} %d 件目: 受理"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
