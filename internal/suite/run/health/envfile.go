package health

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/secret"
)

func (p project) testEnvFile() string {
	if p.stack == "php" {
		return path.Join(p.dir, ".env.testing")
	}
	return path.Join(p.dir, ".env.test")
}

func (p project) exampleEnvFile() string { return p.First(p.dir, ".env.example") }

func (p project) envFile() []Check {
	const name = "test env file"
	file := p.testEnvFile()
	switch {
	case p.Exists(file):
		return []Check{p.check(name, OK, "%s", file)}
	case p.exampleEnvFile() == "":
		return nil
	}
	check := p.check(name, Problem, "there is a .env.example, but no %s", path.Base(file))
	check.Fix = p.envFix()
	return []Check{check}
}

func (p project) envFix() *Fix {
	file, example := p.testEnvFile(), p.exampleEnvFile()
	if example == "" || p.Exists(file) {
		return nil
	}
	return &Fix{
		Title: fmt.Sprintf("create %s from %s", file, example),
		Apply: func(_ context.Context, ask Ask) (string, error) {
			text, unset, err := fillIn(p.Text(example), ask)
			if err == nil {
				err = create(p.Abs(file), text)
			}
			if err != nil || len(unset) == 0 {
				return "", err
			}
			return fmt.Sprintf("fill in %s in %s", some(unset), file), nil
		},
	}
}

var placeholder = lazy.Regexp(`(?i)^$|^<.*>$|^(?:your|my)[-_ ]|change[-_ ]?me|replace[-_ ]?me|^x{3,}$|^todo$|^\.\.\.$`)

// fillIn asks for each value that the example leaves open. An unanswered one stays as it is.
func fillIn(example string, ask Ask) (text string, unset []string, err error) {
	lines := slices.Collect(strings.Lines(example))
	for i, line := range lines {
		var name, value string
		for name, value = range secret.ParseEnv(line) { // a line has one at most
		}
		if name == "" || !placeholder().MatchString(value) {
			continue
		}
		answer := ""
		if ask != nil {
			if answer, err = ask("Value of " + name + " for the tests (Enter leaves it open):"); err != nil {
				return "", nil, err
			}
		}
		if answer == "" {
			unset = append(unset, name)
			continue
		}
		start, _, _ := strings.Cut(line, "=")
		lines[i] = start + "=" + quoted(answer) + line[len(strings.TrimRight(line, "\r\n")):]
	}
	return strings.Join(lines, ""), unset, nil
}

func quoted(value string) string {
	switch {
	case !strings.ContainsAny(value, " #$\"'\\"):
		return value
	case strings.Contains(value, "'"):
		return `"` + value + `"`
	}
	return "'" + value + "'"
}

// create writes a file whole or not at all, and fails if the name is taken, which a rename would not.
func create(file, text string) error {
	temporary := file + "." + rand.Text()[:8] + ".tmp"
	defer os.Remove(temporary)
	err := os.WriteFile(temporary, []byte(text), 0o600)
	if err == nil {
		err = os.Link(temporary, file)
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and was left as it is", file)
	}
	return err
}
