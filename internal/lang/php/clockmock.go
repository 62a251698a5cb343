package php

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/workspace"
)

// usesClockMock reports whether Symfony's bridge is there to fake the clock of the group "time-sensitive".
func usesClockMock(s *workspace.PHPUnit) bool {
	return slices.ContainsFunc(s.Extensions, func(class string) bool {
		return strings.Contains(class, `Symfony\Bridge\PhpUnit\`)
	})
}

// runsOnClockMock reports whether a base class or trait lends its tests to a class of that group beside it.
func runsOnClockMock(file *model.File, files *workspace.View) bool {
	folder, name := path.Dir(file.Path()), strings.TrimSuffix(path.Base(file.Path()), ".php")
	if text := file.Source.Text; !strings.Contains(text, "abstract class "+name) && !strings.Contains(text, "trait "+name) {
		return false
	}
	for _, entry := range files.List(folder) {
		if !strings.HasSuffix(entry.Name, "Test.php") {
			continue
		}
		src, err := files.Read(path.Join(folder, entry.Name))
		if err == nil && strings.Contains(src.Text, "time-sensitive") && strings.Contains(src.Text, " "+name) {
			return true
		}
	}
	return false
}
