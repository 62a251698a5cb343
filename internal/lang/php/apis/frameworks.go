package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/lower"
)

// LaravelResets is what Laravel's test case puts back after each test, or sets anew when it boots the next application.
func LaravelResets() *model.API {
	return &model.API{
		Effects: model.RealClock | model.Restore, Arg: model.NoArg, Role: model.AfterEach,
		Covers: []string{carbonClock, frozenCarbon, "error handler", "exception handler", "error_reporting", "time zone"},
	}
}

// WordPressResets is what the test case of WordPress puts back.
func WordPressResets() *model.API {
	keys := []string{"$_GET", "$_POST", "$_REQUEST"}
	for name := range strings.FieldsSeq("wp wp_query wp_the_query wp_filter wp_actions wp_current_filter wp_sitemaps current_user current_screen " +
		"taxnow typenow post id authordata currentday currentmonth page pages multipage more numpages") {
		keys = append(keys, "$GLOBALS:"+name)
	}
	return &model.API{Effects: model.Restore, Covers: keys, Arg: model.NoArg, Role: model.AfterEach}
}

// baseRow returns what a framework's test case, which is out of sight in vendor, does around each test.
func baseRow(class string) *model.API {
	switch name := lower.ShortName(class); {
	case lang.HasPrefix(class, `Illuminate\Foundation\Testing\ Orchestra\Testbench\ Laravel\Dusk\`) && name == "TestCase":
		return LaravelResets()
	case strings.HasPrefix(name, "WP") && strings.Contains(strings.ToLower(name), "testcase"), strings.Contains(class, `\WPIntegration\`):
		return WordPressResets()
	}
	return nil
}
