package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	inlineCode   = regexp.MustCompile("`[^`\n]*`")
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

func manualPages(t *testing.T) []string {
	var pages []string
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../docs/*/*.md", "../../docs/*/*/*.md"} {
		matches, _ := filepath.Glob(pattern)
		pages = append(pages, matches...)
	}
	if !slices.Contains(pages, filepath.FromSlash("../../README.md")) {
		t.Fatal("the README was not found")
	}
	return pages
}

func readText(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	for _, page := range manualPages(t) {
		prose := inlineCode.ReplaceAllString(fencedBlock.ReplaceAllString(readText(t, page), ""), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			name, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if strings.Contains(name, "://") {
				continue
			} else if name != "" {
				target = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			} else if anchor != "" && !slices.Contains(anchorsOf(readText(t, target)), anchor) {
				t.Errorf("%s links to %s, which has no such heading", page, link[1])
			}
		}
	}
}

func anchorsOf(page string) (anchors []string) {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return anchors
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := readText(t, "../../README.md")
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range pages {
		if link := "(docs/" + filepath.Base(page) + ")"; !strings.Contains(readme, link) {
			t.Errorf("the README has no link to %s", link)
		}
	}
}

func TestReadmeShowsRealOutput(t *testing.T) {
	output, _ := testvetIn(t, exampleProject(t), "lint", "src")
	if !strings.Contains(readText(t, "../../README.md"), "```text\n"+output+"```") {
		t.Errorf("the README does not show what `testvet src` prints in testdata/example:\n%s", output)
	}
}

// TestManualCommandsRun runs each page's testvet commands, in order, in a copy of the example.
func TestManualCommandsRun(t *testing.T) {
	modules := testenv.NodeModules(t, "runners")
	for _, page := range manualPages(t) {
		commands := commandsOn(readText(t, page))
		if len(commands) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			project := exampleProject(t)
			if err := os.Symlink(modules, filepath.Join(project, "node_modules")); err != nil {
				t.Fatal(err)
			}
			copyFolder(t, "../../testdata/manual", project)
			for _, line := range commands {
				shell := exec.Command("bash", "-o", "pipefail", "-c", line)
				if output, status := capture(t, project, shell); status > 1 {
					t.Errorf("%s\nexited with %d:\n%s", line, status, output)
				}
			}
		})
	}
}

func commandsOn(page string) (commands []string) {
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", "")) {
			if block[1] == "sh" && strings.HasPrefix(strings.TrimSpace(line)+" ", "testvet ") {
				commands = append(commands, strings.TrimSpace(line))
			}
		}
	}
	return commands
}

// exampleProject returns a clone of testdata/example.
func exampleProject(t *testing.T) string {
	project := testenv.Project(t, "")
	copyFolder(t, "../../testdata/example", project)
	testenv.Git(t, project, "init", "-q")
	testenv.Git(t, project, "add", "-A")
	testenv.Git(t, project, "commit", "-qm", "Hire bikes")
	testenv.Git(t, project, "update-ref", "refs/remotes/origin/main", "HEAD")
	return project
}

func copyFolder(t *testing.T, from, to string) {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

func testvetIn(t *testing.T, folder string, arguments ...string) (output string, status int) {
	return capture(t, folder, exec.Command("testvet", arguments...))
}

// capture returns standard output, followed by standard error if the command could not do its job.
func capture(t *testing.T, folder string, command *exec.Cmd) (output string, status int) {
	command.Dir, command.Env = folder, append(os.Environ(), "TESTVET_CACHE="+t.TempDir(), "NO_COLOR=1")
	printed, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status = exit.ExitCode(); status != 1 {
			return string(printed) + string(exit.Stderr), max(status, 2)
		}
	} else if err != nil {
		t.Fatal(err)
	}
	return string(printed), status
}
