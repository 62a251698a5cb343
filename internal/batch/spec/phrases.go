package spec

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/testvet/testvet/internal/base/lazy"
)

// rewordings turn the ways in which people write a limit into the few that readRange knows.
var rewordings = sync.OnceValue(func() (all []func(string) string) {
	for _, pair := range [][2]string{
		{`−`, "-"},
		{`[$€£¥￥] ?(\d)`, "$1"},
		{`(\d) ?(?:(?:percent|kg|km|cm|kwh|days|hours|minutes|years|yen|euros?|dollars?|usd|eur|jpy)\b|[%円個件歳点€]|時間)`, "$1"},
		{`^` + bound + ` ?(?:<=|≤|≦) ?\pL[\pL\pN_]* ?([<≤≦].*)`, ">= $1 and $2"},
		{`^` + bound + ` ?< ?\pL[\pL\pN_]* ?([<≤≦].*)`, "> $1 and $2"},
		{`\b(?:greater|more) than or equal to`, "at least"},
		{`\bless than or equal to`, "at most"},
		{`\b(min|max) ?= ?`, "$1 "},
		{`\b(?:no|not) (?:more|longer|later) than|\bon or before|\buntil|\bmax\.`, "at most"},
		{`\b(?:no|not) (?:less|fewer|shorter|earlier) than|\bon or after|\bsince|\bmin\.`, "at least"},
		{`\b(?:more than|over|after)\b`, "above"},
		{`\b(?:fewer than|under|before)\b`, "below"},
		{`\b(?:or|and) (?:later|greater|higher)|\bonwards?`, "or more"},
		{`\bor (?:earlier|lower)`, "or less"},
		{`^from ` + bound + `$`, "at least $1"},
		{`^` + bound + `(?:より大き[くい]|超)(.*)`, "> $1 and $2"},
		{`^` + bound + `以上(.*未満)`, ">= $1 and $2"},
		{` and $`, ""},
	} {
		phrase := regexp.MustCompile(pair[0])
		all = append(all, func(words string) string { return phrase.ReplaceAllString(words, pair[1]) })
	}
	return all
})

func reword(words string) string {
	for _, change := range rewordings() {
		words = change(words)
	}
	return words
}

var alphabetWords = vocabulary{
	"[0-9] digits digit numericdigits 数字 半角数字",
	"[A-Z] uppercaseletters capitalletters 英大文字 半角英大文字",
	"[a-z] lowercaseletters 英小文字 半角英小文字",
	"[A-Za-z] asciiletters 半角英字",
	"[A-Za-z0-9] asciilettersordigits 半角英数 半角英数字",
}

var countedForm = lazy.Regexp(`^(\D*?) ?(?:exactly |(up to |at most |最大))?(\d{1,3})(?: ?(?:\.\.|-|–|~|〜|to) ?(\d{1,3}))? ?(?:桁|文字)?(以内|以下)? ?(\D*)$`)

// countedPattern writes a phrase such as "6 digits" as a pattern, or returns "".
func countedPattern(words string) string {
	match := countedForm().FindStringSubmatch(words)
	if match == nil {
		return ""
	}
	switch alphabet := alphabetWords.meaning(match[1] + match[6]); {
	case alphabet == "":
		return ""
	case match[4] != "":
		return fmt.Sprintf("%s{%s,%s}", alphabet, match[3], match[4])
	case match[2]+match[5] != "":
		return fmt.Sprintf("%s{1,%s}", alphabet, match[3])
	default:
		return fmt.Sprintf("%s{%s}", alphabet, match[3])
	}
}

var (
	anyValue = lazy.Regexp(`^(?:any(?: text| value)?|free text|自由記述|任意の文字列)$`)
	notEmpty = lazy.Regexp(`^(?:(?:not|non)[ -](?:empty|blank|null)|空欄不可|空白不可)$`)
)
