package script

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/shell"
)

func isComposer(manifest string) bool { return path.Base(manifest) == "composer.json" }

func scriptsOf(tree *workspace.Tree, manifest string) map[string]any {
	scripts, _ := tree.Manifest(manifest).Fields["scripts"].(map[string]any)
	return scripts
}

// Names returns the scripts of a manifest, in the order in which it lists them.
func Names(tree *workspace.Tree, manifest string) []string {
	_, listed, _ := strings.Cut(tree.Text(manifest), `"scripts"`)
	return slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(scriptsOf(tree, manifest)))), func(a, b string) int {
		return strings.Index(listed, `"`+a+`":`) - strings.Index(listed, `"`+b+`":`)
	})
}

// Text returns a script as it is written; "" if there is none.
func (s Script) Text(tree *workspace.Tree) string {
	return strings.Join(workspace.Strings(scriptsOf(tree, s.Manifest)[s.Name]), " && ")
}

// IsPlaceholder reports whether a script does no more than say something and end.
func (s Script) IsPlaceholder(tree *workspace.Tree) bool {
	commands, err := shell.Commands(s.Text(tree))
	return err == nil && !slices.ContainsFunc(commands, func(c shell.Command) bool { return c.Words[0] != "echo" && c.Words[0] != "exit" })
}

func (w *walk) noteEntered(script Script) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.entered = append(w.entered, script)
}

// script runs a script as its package manager would.
func (w *walk) script(ctx context.Context, script Script, args []string, f frame) error {
	w.noteEntered(script)
	f.script, f.dir = script, w.Tree.Abs(script.Dir())
	f = w.provide(f, "PATH="+SearchPath(w.Tree, script.Dir(), f.get("PATH")))
	if isComposer(script.Manifest) {
		return w.composerScript(ctx, args, f, &f.env)
	}
	names := []string{"pre" + script.Name, script.Name, "post" + script.Name}
	if w.Tree.Upward(script.Dir(), ".yarnrc.yml") != "" { // Yarn 2 dropped the hooks
		names = names[1:2]
	}
	for _, name := range names {
		text := Script{script.Manifest, name}.Text(w.Tree)
		if name == script.Name && len(args) > 0 {
			text += " " + escape.Shell(args...)
		}
		if text == "" {
			continue
		}
		if err := w.interpret(ctx, text, "", nil, w.provide(w.withProjectSettings(f), w.lifecycle(script, name)...)); err != nil {
			return err
		}
	}
	return nil
}

// lifecycle returns the variables by which a package manager tells a script about its package.
func (w *walk) lifecycle(script Script, name string) []string {
	manifest := w.Tree.Manifest(script.Manifest)
	settings := []string{
		"npm_lifecycle_event=" + name, "npm_package_name=" + manifest.Name, "npm_package_version=" + manifest.Version,
		"npm_package_json=" + w.Tree.Abs(script.Manifest),
	}
	config, _ := manifest.Fields["config"].(map[string]any)
	for key, value := range config {
		settings = append(settings, fmt.Sprintf("npm_package_config_%s=%v", key, value))
	}
	if manager, err := exec.LookPath(w.Tree.PackageManager(script.Dir())); err == nil {
		if target, err := filepath.EvalSymlinks(manager); err == nil {
			settings = append(settings, "npm_execpath="+target)
		}
	}
	return settings
}

// withProjectSettings adds what the package manager's own files put into every script's environment.
func (w *walk) withProjectSettings(f frame) frame {
	f.env = slices.Clone(f.env)
	for line := range strings.Lines(w.Tree.Text(w.Tree.Upward(f.script.Dir(), ".npmrc"))) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "node-options" && f.get("NODE_OPTIONS") == "" {
			f.env = append(f.env, "NODE_OPTIONS="+strings.Trim(value, " \t\r\n\"'"))
		}
	}
	variables := secret.ParseEnv(w.Tree.Text(w.Tree.Upward(f.script.Dir(), ".env.yarn")))
	for name, value := range variables {
		f.env = append(f.env, name+"="+value)
	}
	return f
}

// composerScript runs the entries of a Composer script one by one, each in a shell of its own.
// env is that of Composer's process, so that @putenv also holds after the script that it stands in.
func (w *walk) composerScript(ctx context.Context, args []string, f frame, env *[]string) error {
	if f.depth++; f.depth > maxDepth {
		return fmt.Errorf("%s runs itself", f.script)
	}
	for _, line := range workspace.Strings(scriptsOf(w.Tree, f.script.Manifest)[f.script.Name]) {
		first, rest, _ := strings.Cut(line, " ")
		inner := f
		inner.script.Name, f.env = strings.TrimPrefix(first, "@"), *env
		switch {
		case first == "@putenv":
			*env = append(slices.Clip(*env), rest)
			continue
		case line == "@"+inner.script.Name && inner.script.Text(w.Tree) != "":
			w.noteEntered(inner.script)
			if err := w.composerScript(ctx, args, inner, env); err != nil {
				return err
			}
			continue
		case strings.HasSuffix(line, `Config::disableProcessTimeout`):
			continue
		case strings.Contains(first, "::"):
			return fmt.Errorf("%s calls %s, which only Composer can", f.script, first)
		case first == "@php" || first == "@composer":
			line = line[1:]
		case strings.HasPrefix(first, "@"):
			line = "composer run-script " + first[1:] + " -- " + rest
		}
		passed := escape.Shell(args...)
		if !strings.Contains(line, "additional_args") {
			line += " @additional_args"
		}
		if err := w.interpret(ctx, strings.NewReplacer("@no_additional_args", "", "@additional_args", passed).Replace(line), "", nil, f); err != nil {
			return err
		}
	}
	return nil
}
