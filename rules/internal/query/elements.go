package query

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/js"
	"github.com/testvet/testvet/internal/lang/js/aria"
	"github.com/testvet/testvet/internal/lang/js/reach"
	"github.com/testvet/testvet/internal/workspace"
)

// element is what is kept of a JSX element that has a test id or title.
type element struct {
	query aria.Query
	sight aria.Sight
	tag   string
	at    finding.Location
}

// markup holds one file's elements by the key of a lookup.
type markup map[key][]element

type key struct {
	text    string
	byTitle bool
}

func (l lookup) key() key { return key{l.text, l.byTitle} }

func readMarkup(src *source.File, tree *syntax.Tree) markup {
	found := markup{}
	for jsx := range aria.Elements(tree.Root()) {
		for name, text := range jsx.Literals() {
			if name != "title" && !reach.IsTestIDAttribute(name) {
				continue
			}
			one := element{tag: strings.Clone(jsx.Tag()), at: finding.Locate(src, jsx.Span())}
			one.query, one.sight = bestQuery(jsx)
			at := key{strings.Clone(text), name == "title"}
			found[at] = append(found[at], one)
		}
	}
	return found
}

func bestQuery(jsx aria.Element) (aria.Query, aria.Sight) {
	query, sight := jsx.Find()
	if isStub(jsx.Node()) {
		sight = aria.Nothing
	} else if sight == aria.Certain && hasTwin(jsx, query) {
		sight = aria.Unclear
	}
	query.Text, query.Role = strings.Clone(query.Text), strings.Clone(query.Role)
	return query, sight
}

// hasTwin reports whether a query would also find another element of the same test or, outside
// tests, of the same file. Among very many, it assumes so.
func hasTwin(jsx aria.Element, query aria.Query) bool {
	const crowd = 500
	scope := jsx.Node()
	for scope.Parent().Exists() && !isCallOf(scope, "it", "test") {
		scope = scope.Parent()
	}
	seen := 0
	for other := range aria.Elements(scope) {
		if seen++; seen > crowd || other.Node() != jsx.Node() && other.MayMatch(query) {
			return true
		}
	}
	return false
}

// isStub reports whether markup stands in for a mocked component. No user ever sees it.
func isStub(node syntax.Node) bool {
	for ; node.Exists(); node = node.Parent() {
		if isCallOf(node, "mock", "doMock", "fn", "mockImplementation", "mockImplementationOnce", "mockReturnValue", "hoisted") {
			return true
		}
	}
	return false
}

func isCallOf(node syntax.Node, names ...string) bool {
	if node.Kind() != "call_expression" {
		return false
	}
	callee := node.Field("function")
	return slices.Contains(names, callee.Text()) || slices.Contains(names, callee.Field("property").Text())
}

type markupKey string

func markupOf(file *model.File, path string) markup {
	if path == file.Path() {
		return readMarkup(file.Source, file.Tree)
	}
	return workspace.Share(file.Outside, markupKey(path), func(files *workspace.View) markup {
		src, err := files.Read(path)
		if err != nil || len(src.Text) > source.MaxCodeSize {
			return nil
		}
		tree, err := js.Loader(file).Parse(path, src.Text)
		if err != nil || len(tree.Errors) > 0 {
			return nil // the element stays unseen, and the finding says so
		}
		return readMarkup(src, tree)
	})
}

// finder takes lookups to elements, and parses only the files whose text holds their test ids.
type finder struct {
	file   *model.File
	graph  reach.Test
	nearby map[string][]string
	parsed map[string]markup
	looked map[finding.Location]element // components, as seeThrough left them
}

func newFinder(file *model.File, all []lookup) *finder {
	var ids []string
	for _, l := range all {
		if l.text != "" && !l.byTitle && !slices.Contains(ids, l.text) {
			ids = append(ids, l.text)
		}
	}
	f := &finder{file: file, graph: reach.Graph{Files: file.Outside, Parse: js.Loader(file).Parse}.From(file.Source), parsed: map[string]markup{}, looked: map[finding.Location]element{}}
	if len(ids) > 0 {
		f.nearby = f.graph.NearestWithTestIDs(ids)
	}
	return f
}

func (f *finder) candidates(l lookup) []string {
	switch {
	case l.text == "":
		return nil
	case l.byTitle:
		return append([]string{f.file.Path()}, f.graph.ImportsHolding(l.text)...)
	case l.endToEnd && len(f.nearby[l.text]) == 0:
		return f.graph.AllWithTestIDs()[l.text]
	}
	return f.nearby[l.text]
}

// find returns the element that a lookup means. Where several have its key, they must agree.
func (f *finder) find(l lookup) element {
	var all []element
	for _, path := range f.candidates(l) {
		if _, ok := f.parsed[path]; !ok {
			f.parsed[path] = markupOf(f.file, path)
		}
		elements := f.parsed[path][l.key()]
		if path == f.file.Path() {
			elements = f.inReach(elements, l.call)
		} else if len(elements) == 0 && !l.byTitle {
			return element{} // the id is there, but not on an element that could be read
		}
		for _, one := range elements {
			all = append(all, f.seeThrough(one))
		}
	}
	if len(all) == 0 || slices.ContainsFunc(all, func(e element) bool { return e.sight != all[0].sight || e.query != all[0].query }) {
		return element{}
	}
	return all[0]
}

// inReach keeps the elements of the call's own test or, if it has none, those outside all tests.
func (f *finder) inReach(elements []element, call *model.Value) []element {
	for _, test := range []*model.Block{f.file.TestAt(call.Span.Lo), nil} {
		if own := slices.DeleteFunc(slices.Clone(elements), func(e element) bool { return f.file.TestAt(e.at.Span.Lo) != test }); len(own) > 0 {
			return own
		}
	}
	return nil
}
