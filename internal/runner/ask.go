package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ListLimit is how long a runner may take to tell of itself or its tests.
const ListLimit = 2 * time.Minute

// Ask runs a listing command and decodes its JSON: from the file that stands for {file} in the
// arguments or environment, or else from standard output. The user's arguments can name another
// config, but can also be ones that a listing refuses. If it fails, the tool's tests are Guessed.
func (p *Planner) Ask(ctx context.Context, tool *Tool, answer any, env []string, arguments ...string) bool {
	return p.AskWith(ctx, tool, nil, answer, env, arguments...)
}

// AskWith first writes some files into the folder that stands for {out}, where {file} is list.json.
func (p *Planner) AskWith(ctx context.Context, tool *Tool, helpers map[string]string, answer any, env []string, arguments ...string) bool {
	if tool.Missing != "" {
		tool.Guessed = true
		return false
	}
	err := p.decode(ctx, tool.Command(env, slices.Concat(arguments, tool.Args)...), helpers, answer)
	if err != nil && len(tool.Args) > 0 {
		err = p.decode(ctx, tool.Command(env, arguments...), helpers, answer)
	}
	if err != nil {
		tool.Guessed = true
		p.Notice(tool.Config, "%s could not list its tests (%v), so they run as one tier", tool.Runner, tool.Secrets().With(tool.Env...).Mask(err.Error()))
	}
	return err == nil
}

func (p *Planner) decode(ctx context.Context, c Command, helpers map[string]string, answer any) error {
	out, err := os.MkdirTemp("", "testvet-list-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(out)
	file := filepath.Join(out, "list.json")
	for name, content := range helpers {
		if err := os.WriteFile(filepath.Join(out, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	fill := strings.NewReplacer("{file}", file, "{out}", out)
	c.Args, c.Env = Replace(fill, c.Args), Replace(fill, c.Env)
	var stdout strings.Builder
	var stderr Console
	if _, err := c.Start(ctx, p.Tree, ListLimit, &stdout, &stderr); err != nil {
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
