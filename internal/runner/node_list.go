package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// nodeTestFiles guesses by name, for when the runner cannot be asked.
func nodeTestFiles(tree *Tree, folder string) []string {
	return slices.DeleteFunc(slices.Clone(tree.Under(folder)), func(file string) bool {
		isCode := nameFits(file, "*.[jt]s", "*.[jt]sx", "*.[cm][jt]s")
		return !isCode || !nameFits(file, "*.test.*", "*.spec.*", "*-test.*", "*-spec.*") && path.Base(path.Dir(file)) != "__tests__"
	})
}

func membersOf(files []string, tier Tier) []member {
	members := make([]member, len(files))
	for i, file := range files {
		members[i] = member{file: file, tier: tier}
	}
	return members
}

// guess lists a tool's files by name alone.
func (p *planner) guess(tool *Tool) []member {
	return membersOf(slices.DeleteFunc(nodeTestFiles(p.tree, tool.Dir), func(file string) bool {
		return p.claimed[file] || tool.tier != "" && tool.tier != cmp.Or(tierOfPath(file), Unit)
	}), "")
}

// covered reports whether a config above the tool's folder runs all of its tests already.
func (p *planner) covered(tool *Tool) bool {
	files := nodeTestFiles(p.tree, tool.Dir)
	return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !p.claimed[file] })
}

const listTimeout = 2 * time.Minute

// ask runs a listing command and decodes its JSON: from the file that stands for {file} in the
// arguments or environment, or else from standard output. The user's arguments can name another
// config, but can also be ones that a listing refuses.
func (p *planner) ask(ctx context.Context, tool *Tool, answer any, env []string, arguments ...string) bool {
	if tool.Missing != "" {
		return false
	}
	base := Command{Args: slices.Concat(tool.program, arguments, tool.ownFlags(p.Args)), Dir: tool.Dir, Env: slices.Concat(tool.env, env)}
	withArgs := base
	withArgs.Args = slices.Concat(base.Args, p.Args)
	err := withArgs.decode(ctx, tool.Root, answer)
	if err != nil && len(p.Args) > 0 {
		err = base.decode(ctx, tool.Root, answer)
	}
	if err != nil {
		p.notice(tool.Config, "%s could not list its tests (%v), so they were picked by their names", tool.Runner, err)
	}
	return err == nil
}

// ownFlags leaves out our choice of config if the user's arguments make one.
func (t *Tool) ownFlags(userArgs []string) []string {
	isConfig := func(argument string) bool {
		name, _, _ := strings.Cut(argument, "=")
		return name == "-c" || name == "--config"
	}
	if slices.ContainsFunc(userArgs, isConfig) {
		return slices.DeleteFunc(slices.Clone(t.flags), isConfig)
	}
	return t.flags
}

func (c Command) decode(ctx context.Context, root string, answer any) error {
	out, err := os.MkdirTemp("", "testvet-list-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(out)
	file := filepath.Join(out, "list.json")
	fill := strings.NewReplacer("{file}", file)
	c.Args, c.Env = replaceAll(fill, c.Args), replaceAll(fill, c.Env)
	var stdout strings.Builder
	var stderr tail
	if _, err := c.run(ctx, root, listTimeout, &stdout, &stderr); err != nil {
		return err
	}
	if data, err := os.ReadFile(file); err == nil {
		return json.Unmarshal(data, answer)
	}
	// A config may print before the answer.
	for rest := stdout.String(); rest != ""; _, rest, _ = strings.Cut(rest, "\n") {
		if (rest[0] == '[' || rest[0] == '{') && json.NewDecoder(strings.NewReader(rest)).Decode(answer) == nil {
			return nil
		}
	}
	lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
	firstError := max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "Error") }))
	return errors.New(cmp.Or(strings.TrimSpace(lines[firstError]), "it gave no answer"))
}

func replaceAll(replacer *strings.Replacer, texts []string) []string {
	replaced := make([]string, len(texts))
	for i, text := range texts {
		replaced[i] = replacer.Replace(text)
	}
	return replaced
}
