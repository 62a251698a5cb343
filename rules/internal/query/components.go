package query

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/js"
	"github.com/testvet/testvet/internal/lang/js/aria"
)

// seeThrough looks again at a component, such as <Button>, that may only stand for an HTML element.
func (f *finder) seeThrough(one element) element {
	if one.sight != aria.Unclear || one.tag == "" || one.tag[0] < 'A' || one.tag[0] > 'Z' {
		return one
	}
	if seen, ok := f.looked[one.at]; ok {
		return seen
	}
	if file := f.whole(one.at.File); file != nil {
		for jsx := range aria.Elements(file.Tree.Root()) {
			if jsx.Span() != one.at.Span {
				continue
			}
			tag := f.tagOf(declared(file, one.tag), 0)
			if native, ok := jsx.As(tag); ok && tag != "" {
				if query, sight := bestQuery(native); sight == aria.Certain && query.Text != "" {
					one.query, one.sight = query, sight
				}
			}
		}
	}
	f.looked[one.at] = one
	return one
}

func (f *finder) whole(path string) *model.File {
	if path == f.file.Path() {
		return f.file
	}
	return js.Loader(f.file).Parsed(path)
}

// declared returns the value of the only variable of a name in a file, or nil.
func declared(file *model.File, name string) (value *model.Value) {
	for _, variable := range file.Vars {
		if variable.Name == name {
			if value != nil || variable.Only() == nil {
				return nil
			}
			value = variable.Only()
		}
	}
	return value
}

// tagOf returns the HTML tag to which a component hands on its props and children, or "".
func (f *finder) tagOf(component *model.Value, depth int) string {
	const maxDepth = 8
	switch {
	case component == nil || depth > maxDepth:
		return ""
	case component.Is(model.Ref):
		return f.tagOf(component.Var.Only(), depth+1)
	case component.Is(model.Choice): // asChild ? Slot : 'button'
		if last := component.Args[len(component.Args)-1]; last.Is(model.String) && component.X.Name == "asChild" {
			return last.Name
		}
		return ""
	case component.CalleeName() == "forwardRef" || component.CalleeName() == "memo":
		return f.tagOf(component.Arg(0), depth+1)
	case component.Is(model.Func):
		inner, ok := aria.Forwarded(component.Node())
		if tag := inner.Tag(); ok && tag == strings.ToLower(tag) {
			return tag
		} else if _, plain := inner.As(""); ok && plain {
			return f.tagOf(declared(component.File(), tag), depth+1)
		}
		return ""
	}
	origin := f.file.Origin(component)
	if origin.Value == nil || origin.Value == component {
		return libraryTag(origin.Symbol)
	}
	if outlined := origin.Value; outlined.Is(model.Opaque) {
		file := f.whole(outlined.File().Path())
		if file == nil {
			return ""
		}
		if origin.Value = declared(file, outlined.Name); origin.Value == nil {
			origin.Value = file.Exports[outlined.Name]
		}
	}
	return f.tagOf(origin.Value, depth+1)
}

// buttonLibraries render their Button as a button that holds its children, and pass test ids on to it.
var buttonLibraries = []string{
	"@mui/material", "@mui/joy", "@material-ui/core", "antd", "@chakra-ui/react", "@mantine/core", "react-bootstrap",
	"reactstrap", "@fluentui/react-components", "@carbon/react", "@patternfly/react-core", "@radix-ui/themes",
}

func libraryTag(symbol model.Symbol) string {
	module, name := symbol.Module, strings.TrimPrefix(strings.TrimPrefix(symbol.Name, "default"), ".")
	if name == "" {
		module, name = path.Dir(module), path.Base(module)
	}
	if module == "styled-components" || module == "@emotion/styled" {
		if tag, rest, _ := strings.Cut(name, "()"); rest == "" && !strings.Contains(tag, ".") {
			return tag
		}
	}
	if slices.Contains(buttonLibraries, module) && (name == "Button" || name == "IconButton") {
		return "button"
	}
	return ""
}
