package php

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/workspace/outside"
)

// settings is what a phpunit.xml says. Pest reads the same file. The zero value stands for no file.
type settings struct {
	folder string

	Bootstrap              string `xml:"bootstrap,attr"`
	StrictAboutAssertions  string `xml:"beStrictAboutTestsThatDoNotTestAnything,attr"`
	FailOnRisky            string `xml:"failOnRisky,attr"`
	BackupGlobals          string `xml:"backupGlobals,attr"`
	BackupStaticProperties string `xml:"backupStaticProperties,attr"`
	BackupStaticAttributes string `xml:"backupStaticAttributes,attr"`
	ProcessIsolation       string `xml:"processIsolation,attr"`
	Suites                 []struct {
		Directories []struct {
			Path   string `xml:",chardata"`
			Suffix string `xml:"suffix,attr"`
		} `xml:"directory"`
		Files    []string `xml:"file"`
		Excludes []string `xml:"exclude"`
	} `xml:"testsuites>testsuite"`
	Bootstraps []classElement `xml:"extensions>bootstrap"`
	Extensions []classElement `xml:"extensions>extension"`
	Listeners  []classElement `xml:"listeners>listener"`
}

type classElement struct {
	Class string `xml:"class,attr"`
}

type settingsKey string

// runnerSettings returns the settings nearest to a folder.
func runnerSettings(files *outside.View, folder string) *settings {
	return outside.Share(files, settingsKey(folder), func(files *outside.View) *settings {
		for _, name := range []string{"phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"} {
			if file := path.Join(folder, name); files.IsFile(file) {
				return readSettings(files, file)
			}
		}
		if folder == path.Dir(folder) {
			return &settings{}
		}
		return runnerSettings(files, path.Dir(folder))
	})
}

func readSettings(files *outside.View, file string) *settings {
	s := &settings{folder: path.Dir(file)}
	src, err := files.Read(file)
	if err == nil {
		decoder := xml.NewDecoder(strings.NewReader(src.Text))
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		err = decoder.Decode(s)
	}
	if err != nil {
		files.Problem(file, "it could not be read ("+err.Error()+"), so its test suites and settings are unknown; fix the XML")
	}
	return s
}

func (s *settings) path(relative string) string {
	return path.Join(s.folder, strings.ReplaceAll(strings.TrimSpace(relative), `\`, "/"))
}

func (s *settings) holds(pattern, file string) bool {
	return doublestar.MatchUnvalidated(path.Join(s.path(pattern), "**"), file)
}

// isEndToEndFixture reports whether a file lies among .phpt tests, which run PHP files as their input.
func (s *settings) isEndToEndFixture(file string) bool {
	for _, suite := range s.Suites {
		for _, directory := range suite.Directories {
			if directory.Suffix == ".phpt" && s.holds(directory.Path, file) {
				return true
			}
		}
	}
	return false
}

// lists reports whether a test suite runs a file.
func (s *settings) lists(file string) bool {
	holds := func(pattern string) bool { return s.holds(pattern, file) }
	for _, suite := range s.Suites {
		if slices.ContainsFunc(suite.Excludes, holds) {
			continue
		}
		for _, directory := range suite.Directories {
			if strings.HasSuffix(file, cmp.Or(directory.Suffix, "Test.php")) && holds(directory.Path) {
				return true
			}
		}
		if slices.ContainsFunc(suite.Files, holds) {
			return true
		}
	}
	return false
}

func isOn(attribute string) bool { return attribute == "true" || attribute == "1" }
