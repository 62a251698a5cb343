package golang

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

const (
	testify = "github.com/stretchr/testify"
	gomega  = "github.com/onsi/gomega"
	ginkgo  = "github.com/onsi/ginkgo"
)

func (n *names) imports(module string) bool {
	isModule := func(imported *model.Value) bool { return strings.HasPrefix(imported.Name, module) }
	return slices.ContainsFunc(n.file.Imports, isModule) || slices.ContainsFunc(n.file.ReExports, isModule)
}

// advise is model.Dialect.Advice. It names a library only if the file imports it.
func (n *names) advise(effect model.Effect) string {
	hasBubbles := n.module.Since("1.25") && !n.imports(ginkgo)
	pick := func(withGomega, withTestify, plain string) string {
		switch {
		case n.imports(gomega):
			return withGomega
		case n.imports(testify):
			return withTestify
		}
		return plain
	}
	switch effect {
	case model.Sleep:
		polling := "a channel or " + pick("`Eventually`", "`Eventually` of testify", "a polling loop with a deadline")
		if hasBubbles {
			return polling + ", or, where no real I/O is involved, `synctest.Wait` inside `synctest.Test`"
		}
		return polling
	case model.FakeClock:
		if hasBubbles {
			return "`synctest.Test`, or a clock that the test passes in"
		}
		return "a clock that the test passes in"
	case model.Random:
		return "a fixed value, or a generator with a fixed seed such as `rand.New(rand.NewSource(1))`"
	case model.Network:
		return "`httptest.NewServer`"
	case model.Listen:
		return "port 0, and read the port from the listener's `Addr()`"
	case model.WriteFile:
		if n.imports(ginkgo) {
			return "a folder from `os.MkdirTemp`"
		}
		return "`t.TempDir()`"
	case model.SetGlobal:
		if n.imports(ginkgo) {
			return "put the old value back in `AfterEach`"
		}
		return "put the old value back in `t.Cleanup`, or with `defer`"
	case model.Unordered:
		sort := "sort it with `sort.Slice`"
		if n.module.Since("1.21") {
			sort = "sort it with `slices.Sort`"
		}
		return sort + pick(", or use `ConsistOf`", ", or use `ElementsMatch`", "")
	case model.Counts:
		return pick("`Expect(f).To(Panic())`", "`t.Fatal` or `require.Panics`", "`t.Fatal` after the call")
	}
	return pick("`Expect(actual).To(Equal(expected))`", "`t.Errorf` or `require`", "`t.Errorf`")
}

// fitRow takes the advice out of a row that names a method which the test's T lacks.
func (n *names) fitRow(row *model.API) *model.API {
	if row == nil {
		return nil
	}
	fitted := *row
	if refine := row.Refine; refine != nil {
		fitted.Refine = func(r model.Resolver, call *model.Value) *model.API { return n.fitRow(refine(r, call)) }
	}
	if n.imports(ginkgo) || strings.Contains(row.Instead, "t.Chdir") && !n.module.Since("1.24") || !n.module.Since("1.17") {
		fitted.Instead = ""
	}
	return &fitted
}
