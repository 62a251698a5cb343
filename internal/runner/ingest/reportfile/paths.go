package reportfile

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// Paths maps the paths of one report, which another machine may have written, to the project.
type Paths struct {
	project *Project
	foreign []checkout
	mapped  map[string]string
}

// checkout says that a folder elsewhere is a folder of the project.
type checkout struct{ there, here string }

// Paths takes the paths in a report that are sure to be the project's own, such as its test files,
// and works out from them where the project was.
func (p *Project) Paths(own []string) *Paths {
	paths := &Paths{project: p, mapped: map[string]string{}}
	var lost []string
	for _, reported := range own {
		file := normalize(reported)
		if _, placed := paths.place(file); IsAbsolute(file) && !placed && !paths.anchor(file) {
			lost = append(lost, file)
		}
	}
	if len(paths.foreign) == 0 {
		if root := guessRoot(lost); root != "" {
			paths.foreign = append(paths.foreign, checkout{root, p.dir})
		}
	}
	return paths
}

// anchor looks for the longest end of an absolute path that exists in the project.
func (p *Paths) anchor(file string) bool {
	for at := range len(file) - 1 {
		if file[at] != '/' {
			continue
		}
		for _, here := range []string{p.project.dir, "."} {
			if p.project.exists(path.Join(here, file[at+1:])) {
				p.foreign = append(p.foreign, checkout{file[:at+1], here})
				return true
			}
		}
	}
	return false
}

// Learn notes where the project was, if reported is an absolute path of the project's file own.
func (p *Paths) Learn(reported, own string) {
	file := normalize(reported)
	if _, placed := p.place(file); !placed && IsAbsolute(file) && strings.HasSuffix(file, "/"+own) {
		p.foreign = append(p.foreign, checkout{strings.TrimSuffix(file, own), "."})
		clear(p.mapped)
	}
}

func (p *Paths) place(file string) (string, bool) {
	if inside, found := trimFolder(file, p.project.roots); found {
		return inside, true
	}
	for _, c := range p.foreign {
		if inside, found := trimFolder(file, []string{c.there}); found {
			return path.Join(c.here, inside), true
		}
	}
	return "", false
}

// File returns a path relative to the root, or an absolute one for a file outside the project.
func (p *Paths) File(reported string) string {
	file, known := p.mapped[reported]
	if !known {
		file = p.resolve(normalize(reported))
		p.mapped[reported] = file
	}
	return file
}

func (p *Paths) resolve(file string) string {
	if IsAbsolute(file) {
		if inside, placed := p.place(file); placed {
			return inside
		}
		return file
	}
	if file == "" || strings.Contains(file, ":") { // node:net, or a URL
		return file
	}
	if found, exists := p.project.Find(file); exists {
		return found
	}
	return path.Join(p.project.dir, file)
}

func normalize(reported string) string {
	file := strings.ReplaceAll(strings.TrimSpace(reported), `\`, "/")
	scheme, rest, _ := strings.Cut(file, "://")
	switch {
	case file == "" || rest != "" && scheme != "file" && scheme != "res" && scheme != "webpack":
		return file
	case scheme == "file":
		file, _, _ = strings.Cut(rest, "?")
		if unescaped, err := url.PathUnescape(file); err == nil {
			file = unescaped
		}
		if len(file) > 2 && file[2] == ':' {
			file = file[1:]
		}
	case scheme == "res":
		file = rest
	case scheme == "webpack":
		_, file, _ = strings.Cut(rest, "/")
	}
	return path.Clean(file)
}

// IsAbsolute reports whether a path with forward slashes is absolute on any system.
func IsAbsolute(file string) bool {
	return strings.HasPrefix(file, "/") || len(file) > 2 && file[1:3] == ":/"
}

// guessRoot serves reports whose files are not here, so that a test keeps one name whichever
// folder a build ran in. It returns the folder above all of their usual top folders.
func guessRoot(files []string) string {
	usual := []string{"test", "tests", "__tests__", "spec", "e2e", "cypress", "src", "app", "lib", "packages", "apps"}
	var root []string
	for _, file := range files {
		folders := strings.Split(path.Dir(file), "/")
		for depth := 2; depth < len(folders); depth++ {
			if !slices.Contains(usual, strings.ToLower(folders[depth])) {
				continue
			}
			if root == nil {
				root = folders[:depth]
			}
			shared := 0
			for shared < min(depth, len(root)) && root[shared] == folders[shared] {
				shared++
			}
			root = root[:shared]
			break
		}
	}
	return strings.Join(root, "/")
}
