package project

import (
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/gdscript"
	"github.com/testvet/testvet/internal/lang/golang"
	"github.com/testvet/testvet/internal/lang/js"
	"github.com/testvet/testvet/internal/lang/php"
	"github.com/testvet/testvet/internal/lang/snapshots"
	"github.com/testvet/testvet/treesitter"
)

func frontends() []lang.Frontend {
	return []lang.Frontend{
		js.New(treesitter.Parse),
		golang.Frontend{},
		php.New(treesitter.Parse),
		gdscript.New(treesitter.Parse),
		snapshots.New(),
	}
}
