package gitrepo

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Changes is what the work tree, untracked files included, has gained since a revision.
// Paths are slash-separated and relative to the root.
type Changes struct {
	root  string
	base  string
	files map[string]*change
}

type change struct {
	oldPath string
	whole   bool // untracked, or not text to git
	hunks   []hunk
}

// hunk says that the lines from start on replace some old ones.
type hunk struct{ start, added, removed int }

// LineRange is the lines from First to Last, both included.
type LineRange struct{ First, Last int }

// ChangesSince compares the work tree with the commit at which it left rev, so that what
// others have added to a branch since does not count.
func ChangesSince(ctx context.Context, root, rev string) (*Changes, error) {
	if _, inGit := Root(root); !inGit {
		return nil, fmt.Errorf("cannot compare with %q: %s is not in a git repository", rev, root)
	}
	commit, err := Git(ctx, root, "rev-parse", "--verify", "--end-of-options", rev+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("cannot compare with %q (%w); check the name, and fetch it if the clone is shallow", rev, err)
	}
	if fork, err := Git(ctx, root, "merge-base", strings.TrimSpace(string(commit)), "HEAD"); err == nil {
		commit = fork
	}
	changes := &Changes{root: root, base: strings.TrimSpace(string(commit)), files: map[string]*change{}}
	diff := append(WithoutFilters(ctx, root), "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--relative",
		"--find-renames", "--ignore-submodules", "--ignore-cr-at-eol", "--src-prefix=a/", "--dst-prefix=b/")
	for _, step := range []struct {
		arguments []string
		read      func(string)
	}{
		{slices.Concat(diff, []string{"--numstat", "-z", changes.base, "--"}), changes.readNames},
		{slices.Concat(diff, []string{"--unified=0", "--inter-hunk-context=0", changes.base, "--"}), changes.readHunks},
		{[]string{"ls-files", "--others", "--exclude-standard", "-z"}, changes.readUntracked},
	} {
		output, err := Git(ctx, root, step.arguments...)
		if err != nil {
			return nil, fmt.Errorf("cannot compare with %q (%w); a partial clone must first fetch that revision's files, as `git diff` does", rev, err)
		}
		step.read(string(output))
	}
	return changes, nil
}

// Files returns the files that were added, changed, renamed or deleted, sorted.
func (c *Changes) Files() []string { return slices.Sorted(maps.Keys(c.files)) }

// Has reports whether a file is among Files.
func (c *Changes) Has(file string) bool { return c.files[file] != nil }

// Lines returns a file's new and changed lines, in order. For an untracked file, Last is math.MaxInt.
func (c *Changes) Lines(file string) (lines []LineRange) {
	changed := c.files[file]
	if changed == nil {
		return nil
	}
	if changed.whole {
		return []LineRange{{1, math.MaxInt}}
	}
	for _, h := range changed.hunks {
		if h.added > 0 {
			lines = append(lines, LineRange{h.start, h.start + h.added - 1})
		}
	}
	return lines
}

// Touches reports whether any line from first to last is new or changed.
func (c *Changes) Touches(file string, first, last int) bool {
	return slices.ContainsFunc(c.Lines(file), func(r LineRange) bool { return r.First <= max(first, last) && first <= r.Last })
}

// OldLine returns the number that an unchanged line had.
func (c *Changes) OldLine(file string, line int) int {
	old := line
	if changed := c.files[file]; changed != nil {
		for _, h := range changed.hunks {
			if h.start <= line {
				old += h.removed - h.added
			}
		}
	}
	return old
}

// OldContents returns the bytes that each of Files had, under its old name if it was renamed.
// A new file had none.
func (c *Changes) OldContents(ctx context.Context, files []string) ([][]byte, error) {
	var request strings.Builder
	for _, file := range files { // the request has a line for each, so a name with a line break counts as new
		fmt.Fprintf(&request, "%s:./%s\n", c.base, strings.ReplaceAll(c.files[file].oldPath, "\n", "?"))
	}
	output, err := gitWithInput(ctx, c.root, strings.NewReader(request.String()), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	contents := make([][]byte, len(files))
	for i := range contents {
		header, rest, _ := bytes.Cut(output, []byte("\n"))
		output = rest
		if size, err := strconv.Atoi(string(header)); err == nil && size < len(rest) {
			contents[i], output = rest[:size], rest[size+1:]
		}
	}
	return contents, nil
}

// readNames reads records of "added TAB removed TAB path", where a rename's paths follow instead.
func (c *Changes) readNames(output string) {
	for fields := strings.Split(output, "\x00"); len(fields) > 0; fields = fields[1:] {
		columns := strings.SplitN(fields[0], "\t", 3)
		if len(columns) < 3 {
			continue
		}
		oldPath, path := columns[2], columns[2]
		if path == "" && len(fields) > 2 {
			oldPath, path, fields = fields[1], fields[2], fields[2:]
		}
		c.files[path] = &change{oldPath: oldPath, whole: columns[0] == "-"}
	}
}

func (c *Changes) readHunks(patch string) {
	var current *change
	inHeader := false // a changed line can look like a header's "+++"
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			current, inHeader = nil, true
		case inHeader && strings.HasPrefix(line, "+++ "):
			path := strings.TrimRight(line[len("+++ "):], "\t\n")
			if unquoted, err := strconv.Unquote(path); err == nil {
				path = unquoted
			}
			current, inHeader = c.files[strings.TrimPrefix(path, "b/")], false
		case current != nil && strings.HasPrefix(line, "@@ -"):
			if fields := strings.Fields(line); len(fields) > 2 {
				_, removed := parseRange(fields[1])
				start, added := parseRange(fields[2])
				if added == 0 {
					start++ // git names the line before a deletion
				}
				current.hunks = append(current.hunks, hunk{start, added, removed})
			}
		}
	}
}

// parseRange reads "+12,3" or "-12".
func parseRange(text string) (start, length int) {
	first, count, hasCount := strings.Cut(text[1:], ",")
	start, _ = strconv.Atoi(first)
	if !hasCount {
		return start, 1
	}
	length, _ = strconv.Atoi(count)
	return start, length
}

func (c *Changes) readUntracked(output string) {
	for path := range strings.SplitSeq(output, "\x00") {
		if path != "" {
			c.files[path] = &change{oldPath: path, whole: true}
		}
	}
}
