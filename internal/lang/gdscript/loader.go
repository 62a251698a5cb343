package gdscript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/gdscript/apis"
	"github.com/testvet/testvet/internal/lang/gdscript/lower"
	"github.com/testvet/testvet/internal/workspace"
)

// loader finds the scripts that support one test file. The game's own are never parsed.
type loader struct {
	files  *workspace.View
	reader lang.Reader
	test   *model.File
}

// member is model.Dialect.Import.
func (l *loader) member(from *model.File, class, name string) *model.Value {
	found := l.class(from, class)
	if name == "" {
		return found
	}
	return model.Select(found, name)
}

// class returns the script that has a path or a class_name, or nil.
func (l *loader) class(from *model.File, name string) *model.Value {
	switch {
	case name == "" || apis.RunnerOf(name) != "" || apis.IsEngineClass(name):
		return nil
	case from.Exports[name] != nil:
		return from.Exports[name]
	case strings.HasSuffix(name, ".gd"):
		file := l.resolve(from.Path(), name)
		if testFolder(file) == "" && !isBase(from, name) && !strings.Contains(strings.ToLower(path.Base(file)), "test") {
			return nil
		}
		return l.export(file, lower.Script)
	}
	scripts := scriptsUnder(l.files, cmp.Or(testFolder(l.test.Path()), path.Dir(l.test.Path())))
	if found := l.export(scripts.byStem[foldName(name)], name); found != nil || !isBase(from, name) {
		return found
	}
	// Only a base class is worth a look into every script.
	for _, file := range scripts.paths {
		if className(l.files, file) == name {
			return l.export(file, name)
		}
	}
	return nil
}

func (l *loader) export(file, name string) *model.Value {
	if file == "" {
		return nil
	}
	if helper := l.reader.Helper(l.files, file); helper != nil {
		return helper.Exports[name]
	}
	return nil
}

func isBase(file *model.File, name string) bool {
	return slices.ContainsFunc(file.Blocks, func(class *model.Block) bool { return len(class.Bases) > 0 && class.Bases[0].Name == name })
}

// resolve turns a path that starts with res://, or is relative to a script, into one from the root.
func (l *loader) resolve(from, target string) string {
	inProject, isAbsolute := strings.CutPrefix(target, "res://")
	if !isAbsolute {
		return path.Join(path.Dir(from), target)
	}
	for _, folder := range workspace.Upwards(path.Dir(from)) {
		if l.files.IsFile(path.Join(folder, "project.godot")) {
			return path.Join(folder, inProject)
		}
	}
	return path.Clean(inProject)
}

// runner follows the base classes of the file's suites to a runner's own.
func (l *loader) runner() string {
	const maxBases = 16
	for _, class := range l.test.Blocks {
		for i := 0; i < maxBases && len(class.Bases) > 0; i++ {
			base := class.Bases[0]
			if runner := apis.RunnerOf(base.Name); runner != "" {
				return runner
			}
			parent := l.class(class.File, base.Name)
			if parent == nil {
				break
			}
			class = parent.Block
		}
	}
	return ""
}

// isRunnersProject reports whether the test belongs to GUT or gdUnit4, and not to a game that has a copy of one.
func (l *loader) isRunnersProject() bool {
	project := l.resolve(l.test.Path(), "res://project.godot")
	return strings.Contains(l.test.Path(), "addons/gdUnit4/") || workspace.Share(l.files, projectKey(project), func(files *workspace.View) bool {
		src, err := files.Read(project)
		return err == nil && strings.Contains(strings.ToLower(src.Text), `config/name="gut"`)
	})
}

type (
	projectKey   string
	scriptsKey   string
	classNameKey string
)

type scripts struct {
	paths  []string
	byStem map[string]string // by foldName
}

// foldName makes TestWorld and test_world meet.
func foldName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func scriptsUnder(files *workspace.View, root string) scripts {
	const maxFolders = 2000 // ends a loop of symbolic links
	return workspace.Share(files, scriptsKey(root), func(files *workspace.View) scripts {
		found := scripts{byStem: map[string]string{}}
		for i, folders := 0, []string{root}; i < min(len(folders), maxFolders); i++ {
			for _, entry := range files.List(folders[i]) {
				if stem, isScript := strings.CutSuffix(entry.Name, ".gd"); entry.Folder && !strings.HasPrefix(entry.Name, ".") {
					folders = append(folders, path.Join(folders[i], entry.Name))
				} else if isScript {
					found.paths = append(found.paths, path.Join(folders[i], entry.Name))
					found.byStem[foldName(stem)] = path.Join(folders[i], entry.Name)
				}
			}
		}
		return found
	})
}

func className(files *workspace.View, file string) string {
	return workspace.Share(files, classNameKey(file), func(files *workspace.View) string {
		src, err := files.Read(file)
		if err != nil {
			return ""
		}
		for line := range strings.Lines(src.Text) {
			words := strings.Fields(strings.ReplaceAll(line, ",", " "))
			if at := slices.Index(words, "class_name"); at >= 0 && at+1 < len(words) && !strings.HasPrefix(words[0], "#") {
				return strings.Clone(words[at+1])
			}
		}
		return ""
	})
}
