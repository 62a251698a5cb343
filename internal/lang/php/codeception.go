package php

import (
	"path"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/workspace"
)

var enablesWebDriver = lazy.Regexp(`(?m)^[^#\n]*WebDriver`)

// drivesBrowser reports whether the Codeception suite that holds a folder runs a real browser.
func drivesBrowser(files *workspace.View, folder string) bool {
	for _, suite := range workspace.Upwards(folder) {
		for _, entry := range files.List(path.Dir(suite)) {
			if strings.HasPrefix(strings.ToLower(entry.Name), strings.ToLower(path.Base(suite))+".suite.") {
				return enablesWebDriver().MatchString(files.Text(path.Join(path.Dir(suite), entry.Name)))
			}
		}
	}
	return false
}
