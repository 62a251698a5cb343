// Package apis says what Go's standard library and test libraries do, as rows of the test model.
package apis

import (
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/lower"
)

type table struct{ lang.Table }

// effect is the row of a call that has effects but no operand.
func effect(effects model.Effect) model.API { return model.API{Effects: effects, Arg: model.NoArg} }

func runs(role model.Role) model.API { return model.API{Role: role, Arg: model.NoArg} }

var rows = sync.OnceValue(func() table {
	t := table{lang.Table{}}
	t.addTesting()
	t.addGinkgo()
	t.addGomega()
	t.addSmallLibraries()
	t.addConcurrency()
	t.addTime()
	t.addRandom()
	t.addNetwork()
	t.addFiles()
	t.addState()
	t.addData()
	return t
})

// Row returns what a canonical symbol does, or nil.
func Row(symbol model.Symbol) *model.API {
	if row := rows().Table[symbol]; row != nil {
		return row
	}
	switch symbol.Module {
	case testify:
		return testifyRow(symbol.Name)
	case require:
		return halting(testifyRow(symbol.Name))
	case gofakeit, faker:
		return fakerRow(symbol)
	}
	return nil
}

// Canonical folds a library's versions and forks into one module, and the results of calls into their types.
func Canonical(symbol model.Symbol) model.Symbol {
	if symbol.Name == "" {
		symbol.Module = canonicalModule(symbol.Module)
	} else if same, ok := sameSymbols()[symbol]; ok {
		return same
	} else if symbol.Module == testify || symbol.Module == require {
		return canonicalTestify(symbol)
	}
	return symbol
}

func canonicalModule(module string) string {
	if _, receiver, _ := lower.OwnPackage(module); receiver != "" {
		return "" // a method that is not found has no name, so that an embedded type can give it one
	}
	if stem, version, ok := strings.Cut(module, "/v"); ok && version != "" && strings.Trim(version, "0123456789") == "" {
		module = stem
	}
	switch module {
	case "github.com/stretchr/testify/assert", "github.com/stretchr/testify/suite":
		return testify
	case "github.com/bxcodec/faker", "github.com/icrowley/fake", "github.com/Pallinder/go-randomdata", "github.com/jaswdr/faker":
		return faker
	case "golang.org/x/exp/slices", "golang.org/x/exp/maps":
		return strings.TrimPrefix(module, "golang.org/x/exp/")
	case "github.com/go-check/check":
		return gocheck
	case "internal/synctest": // in the standard library's own tests
		return "testing/synctest"
	case "gotest.tools/v3/assert":
		return gotestTools
	case "io/ioutil":
		return "os"
	}
	return module
}

var sameSymbols = sync.OnceValue(func() map[model.Symbol]model.Symbol {
	same := map[model.Symbol]model.Symbol{}
	fold := func(module, names string, into model.Symbol) {
		for name := range strings.FieldsSeq(names) {
			same[model.Symbol{Module: module, Name: name}] = into
		}
	}
	fold("testing", "TB", testingT)
	fold(gocheck, "C", testingT)
	fold(testify, "Suite.T()", testingT)
	fold(ginkgo, "GinkgoT()", testingT)
	fold("time", "Now() Unix() UnixMilli() Date() Time.Add() Time.AddDate() Time.UTC() Time.Local() Time.In() Time.Round() Time.Truncate()", timeType)
	fold("time", "Since() Until() Time.Sub() Duration()", model.Symbol{Module: "time", Name: "Duration"})
	return same
})

// IsLibrary reports whether the tables describe a package better than a copy of its source would.
func IsLibrary(importPath string) bool {
	switch canonicalModule(importPath) {
	case testify, require, gofakeit, faker, ginkgo, gomega, "testing/synctest":
		return true
	}
	return false
}

// Declares reports whether a library is known to have a name, which a dot import would bring in.
func Declares(symbol model.Symbol) bool {
	return Row(symbol) != nil || symbol == testingT
}
