package apis

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
)

// utilityClass matches Tailwind's fixed scales. A theme's own tokens, such as bg-primary, do not match.
var utilityClass = sync.OnceValue(func() *regexp.Regexp {
	const (
		palette = `(slate|gray|zinc|neutral|stone|red|orange|amber|yellow|lime|green|emerald|teal|cyan|sky|blue|indigo|violet|purple|fuchsia|pink|rose)-\d{2,3}`
		colours = `(bg|text|border|ring|fill|stroke|from|via|to|outline|divide|placeholder|shadow)-(` + palette + `|white|black|transparent)(/\d+)?`
		spacing = `-?([pm][xytrblse]?|gap(-[xy])?|space-[xy]|(min-|max-)?[wh]|size|inset(-[xy])?|top|right|bottom|left)-(\d+([./]\d+)?|px|auto|full|screen)`
		text    = `text-(xs|sm|base|lg|\d?xl|left|center|right)|font-(thin|light|normal|medium|semibold|bold|extrabold)`
		layout  = `flex|inline-flex|inline-block|flex-(row|col|wrap|1)|grid-cols-\d+|(items|justify)-(start|end|center|between|around)`
		finish  = `(rounded|shadow)-(none|sm|md|lg|\d?xl|full)|(opacity|z)-\d+|[a-z-]+-\[[^\]]+\]`
	)
	return regexp.MustCompile(`^([\w-]+:)*(` + strings.Join([]string{colours, spacing, text, layout, finish}, "|") + `)$`)
})

// UtilityClasses is model.Dialect.UtilityClasses.
func UtilityClasses(assertion *model.Assertion) (classes []string) {
	file := assertion.Start.File()
	for _, expected := range expectedClasses(file, assertion) {
		text := file.Text(expected)
		if pattern, isRegexp := strings.CutPrefix(expected.Source(), "/"); isRegexp {
			text = strings.Trim(strings.ReplaceAll(pattern, `\b`, ""), "/^$")
		}
		for class := range strings.FieldsSeq(text) {
			if utilityClass().MatchString(class) {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

// HasUtilityFramework is model.Dialect.HasUtilityFramework.
func HasUtilityFramework(file *model.File) bool {
	return slices.ContainsFunc([]string{"tailwindcss", "unocss", "windicss", "nativewind"}, func(name string) bool {
		return file.Dialect.Provides(name, "")
	})
}

// expectedClasses returns the values that an assertion compares with an element's classes.
func expectedClasses(file *model.File, assertion *model.Assertion) []*model.Value {
	isClasses := func(v *model.Value) bool {
		return v.Is(model.Member) && (v.Name == "className" || v.Name == "classList") || v.CalleeName() == "getAttribute" && file.Text(v.Arg(0)) == "class"
	}
	switch subject := assertion.Subject.Unawaited(); {
	case assertion.Relation == model.HasClass, isClasses(subject):
		return assertion.Expected
	case isClasses(subject.Receiver()): // classList.contains(name)
		return subject.Args
	case assertion.Matcher == "toHaveAttribute" && len(assertion.Expected) == 2 && file.Text(assertion.Expected[0]) == "class":
		return assertion.Expected[1:]
	}
	return nil
}
