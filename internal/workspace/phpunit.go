package workspace

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// PHPUnit is what a phpunit.xml says. Pest reads the same file. The zero value stands for no file.
type PHPUnit struct {
	Folder string `xml:"-"`
	Fault  error  `xml:"-"` // why some or all of it could not be read

	Bootstrap              string `xml:"bootstrap,attr"`
	DefaultSuite           string `xml:"defaultTestSuite,attr"`
	StrictAboutAssertions  Switch `xml:"beStrictAboutTestsThatDoNotTestAnything,attr"`
	FailOnRisky            Switch `xml:"failOnRisky,attr"`
	BackupGlobals          Switch `xml:"backupGlobals,attr"`
	BackupStaticProperties Switch `xml:"backupStaticProperties,attr"`
	BackupStaticAttributes Switch `xml:"backupStaticAttributes,attr"`
	ProcessIsolation       Switch `xml:"processIsolation,attr"`

	Suites       []PHPUnitSuite `xml:"testsuites>testsuite"`
	Extensions   []string       `xml:"-"` // the classes of extensions and listeners
	NamesSources bool           `xml:"-"` // without which coverage measures nothing
}

// Switch is a setting that is on, off or, if empty, left to the default.
type Switch string

// On reports whether the setting is written as true.
func (s Switch) On() bool { return s == "true" || s == "1" }

// PHPUnitSuite is a testsuite element.
type PHPUnitSuite struct {
	Name        string `xml:"name,attr"`
	Directories []struct {
		Path   string `xml:",chardata"`
		Prefix string `xml:"prefix,attr"`
		Suffix string `xml:"suffix,attr"`
	} `xml:"directory"`
	Files    []string `xml:"file"`
	Excluded []string `xml:"exclude"`
}

type phpunitAroundKey string

// PHPUnitConfig returns the file that PHPUnit reads in a folder, or "".
func (v *View) PHPUnitConfig(folder string) string {
	return v.First(folder, "phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")
}

// PHPUnitAround returns the settings nearest to a folder.
func (v *View) PHPUnitAround(folder string) *PHPUnit {
	return Share(v, phpunitAroundKey(folder), func(v *View) *PHPUnit {
		if file := v.PHPUnitConfig(folder); file != "" {
			return v.PHPUnit(file)
		}
		if folder == path.Dir(folder) {
			return &PHPUnit{}
		}
		return v.PHPUnitAround(path.Dir(folder))
	})
}

// PHPUnit reads a phpunit.xml.
func (v *View) PHPUnit(file string) *PHPUnit {
	type class struct {
		Name string `xml:"class,attr"`
	}
	var read struct {
		PHPUnit
		Single     []PHPUnitSuite `xml:"testsuite"`
		Bootstraps []class        `xml:"extensions>bootstrap"`
		Hooks      []class        `xml:"extensions>extension"`
		Listeners  []class        `xml:"listeners>listener"`
	}
	src, err := v.Read(file)
	if err == nil {
		decoder := xml.NewDecoder(strings.NewReader(src.Text))
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		err = decoder.Decode(&read)
		read.NamesSources = strings.Contains(src.Text, "<include") || strings.Contains(src.Text, "<whitelist")
	}
	if err != nil {
		v.Problem(file, "it could not be read ("+err.Error()+"), so its test suites and settings are unknown; fix the XML")
	}
	read.Folder, read.Fault, read.Suites = path.Dir(file), err, append(read.Suites, read.Single...)
	for _, class := range slices.Concat(read.Bootstraps, read.Hooks, read.Listeners) {
		read.Extensions = append(read.Extensions, strings.TrimPrefix(class.Name, `\`))
	}
	return &read.PHPUnit
}

// Path makes a path of the settings relative to the root.
func (p *PHPUnit) Path(written string) string {
	return path.Join(p.Folder, strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
}

// Holds reports whether a file is at or under one of the paths of the settings, which may be globs.
func (p *PHPUnit) Holds(file string, written ...string) bool {
	return slices.ContainsFunc(written, func(entry string) bool {
		glob := p.Path(entry)
		return Within(file, glob) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

// SuiteOf returns the first test suite that runs a file, or nil.
func (p *PHPUnit) SuiteOf(file string) *PHPUnitSuite {
	for i, suite := range p.Suites {
		for _, directory := range suite.Directories {
			named := strings.HasPrefix(path.Base(file), directory.Prefix) && strings.HasSuffix(file, cmp.Or(directory.Suffix, "Test.php"))
			if named && p.Holds(file, directory.Path) && !p.Holds(file, suite.Excluded...) {
				return &p.Suites[i]
			}
		}
		if p.Holds(file, suite.Files...) {
			return &p.Suites[i]
		}
	}
	return nil
}
