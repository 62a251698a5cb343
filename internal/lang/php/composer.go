package php

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/workspace/outside"
)

// composerPackage is what a composer.json says. Its paths are from the project's root.
type composerPackage struct {
	name       string
	requires   []string
	namespaces []namespaceFolder
	testFiles  []string // loaded before any test
}

// namespaceFolder is a PSR-4 mapping.
type namespaceFolder struct {
	prefix, folder string
	forTests       bool
}

type autoload struct {
	PSR4  map[string]folders `json:"psr-4"`
	Files []string           `json:"files"`
}

// folders is one folder or a list of them.
type folders []string

func (f *folders) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*f = folders{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(f))
}

type composerKey string

// packagesAround returns the packages that hold a folder, the nearest first.
func packagesAround(files *outside.View, folder string) (packages []*composerPackage) {
	for _, folder := range outside.Upwards(folder) {
		if file := path.Join(folder, "composer.json"); files.IsFile(file) {
			packages = append(packages, outside.Share(files, composerKey(file), func(files *outside.View) *composerPackage { return readPackage(files, file) }))
		}
	}
	return packages
}

func readPackage(files *outside.View, file string) *composerPackage {
	var manifest struct {
		Name        string            `json:"name"`
		Require     map[string]string `json:"require"`
		RequireDev  map[string]string `json:"require-dev"`
		Autoload    autoload          `json:"autoload"`
		AutoloadDev autoload          `json:"autoload-dev"`
	}
	src, err := files.Read(file)
	if err == nil {
		err = json.Unmarshal([]byte(src.Text), &manifest)
	}
	var mismatch *json.UnmarshalTypeError // PHP writes an empty object as []
	if err != nil && !errors.As(err, &mismatch) {
		files.Problem(file, "it could not be read ("+err.Error()+"), so test helpers may be missed; check it with `composer validate`")
	}
	p := &composerPackage{name: manifest.Name, requires: slices.Concat(slices.Collect(maps.Keys(manifest.Require)), slices.Collect(maps.Keys(manifest.RequireDev)))}
	for i, section := range []autoload{manifest.AutoloadDev, manifest.Autoload} {
		for _, prefix := range slices.Sorted(maps.Keys(section.PSR4)) {
			for _, folder := range section.PSR4[prefix] {
				p.namespaces = append(p.namespaces, namespaceFolder{prefix, path.Join(path.Dir(file), folder), i == 0})
			}
		}
	}
	for _, name := range manifest.AutoloadDev.Files {
		p.testFiles = append(p.testFiles, path.Join(path.Dir(file), name))
	}
	return p
}

// fileOf returns where a class would be, or "".
func (n namespaceFolder) fileOf(class string) string {
	rest, ok := strings.CutPrefix(class, n.prefix)
	if !ok {
		return ""
	}
	return path.Join(n.folder, strings.ReplaceAll(rest, `\`, "/")+".php")
}

func (p *composerPackage) usesLaravel() bool {
	return p.name != "laravel/framework" && (slices.Contains(p.requires, "laravel/framework") || slices.Contains(p.requires, "orchestra/testbench"))
}

func (p *composerPackage) isRunner() bool {
	return slices.Contains([]string{"phpunit/phpunit", "pestphp/pest", "codeception/codeception", "symfony/phpunit-bridge", "brianium/paratest"}, p.name)
}
