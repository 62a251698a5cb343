package lower

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
)

// Outline reads only the import and export statements that start a line, some fifty times faster
// than parsing. It serves product code, of which a test needs no more than where a name comes from.
// A declaration becomes an Opaque value with its name, or a literal if it is one. The result keeps no text.
func Outline(src *source.File) *model.File {
	o := outliner{Builder: model.NewBuilder(&source.File{Path: src.Path}, model.JS, nil)}
	o.File.Product = true
	for rest := src.Text; rest != ""; {
		o.rest = rest
		switch {
		case strings.HasPrefix(rest, "import") && o.next() == "import":
			o.importStatement()
		case strings.HasPrefix(rest, "export") && o.next() == "export":
			o.exportStatement()
		case strings.HasPrefix(rest, "module.exports"), strings.HasPrefix(rest, "exports."):
			o.File.Exports[Whole] = o.declared("default")
		}
		_, rest, _ = strings.Cut(rest, "\n")
	}
	for _, local := range o.locals {
		if imported := o.Lookup(local.name).Only(); imported != nil {
			o.File.Exports[local.alias] = imported
		} else {
			o.File.Exports[local.alias] = o.declared(local.name)
		}
	}
	return o.Finish()
}

type outliner struct {
	*model.Builder
	rest   string
	locals []namePair // exported by a clause without a source
}

type namePair struct{ name, alias string }

func (o *outliner) declared(name string) *model.Value {
	return o.Named(model.Opaque, strings.Clone(name), source.Span{})
}

func (o *outliner) importStatement() {
	var pairs []namePair
	for {
		switch token := o.next(); {
		case isQuoted(token):
			module := o.module(token)
			for _, pair := range pairs {
				value := module
				if pair.name != "*" {
					value = model.Select(module, pair.name)
				}
				o.Declare(pair.alias, source.Span{}).Bind(value)
			}
			return
		case token == "{":
			pairs = append(pairs, o.clause()...)
		case token == "*":
			o.next()
			pairs = append(pairs, namePair{"*", strings.Clone(o.next())})
		case token == "from" || token == "type" || token == ",":
		case token != "" && isWordByte(token[0]) && len(pairs) == 0:
			pairs = append(pairs, namePair{"default", strings.Clone(token)})
		default:
			return
		}
	}
}

func (o *outliner) exportStatement() {
	switch token := o.next(); token {
	case "*":
		if token = o.next(); token == "as" {
			alias := strings.Clone(o.next())
			o.next()
			o.File.Exports[alias] = o.module(o.next())
		} else {
			o.File.ReExports = append(o.File.ReExports, o.module(o.next()))
		}
	case "{":
		pairs := o.clause()
		if o.next() != "from" {
			o.locals = append(o.locals, pairs...)
			return
		}
		module := o.module(o.next())
		for _, pair := range pairs {
			o.File.Exports[pair.alias] = model.Select(module, pair.name)
		}
	case "default":
		name := o.next()
		for name == "async" || name == "function" || name == "class" {
			name = o.next()
		}
		// In `export default memo(Row)`, the first word is not what is exported.
		if after := o.next(); name == "" || !isWordByte(name[0]) || o.Lookup(name) != nil && after != "" && strings.Contains(".(<`", after) {
			name = "default"
		}
		o.locals = append(o.locals, namePair{strings.Clone(name), "default"})
	case "type", "interface", "declare":
	default:
		o.declaration()
	}
}

func (o *outliner) declaration() {
	name := o.next()
	for name == "function" || name == "class" || name == "enum" || name == "*" {
		name = o.next()
	}
	if name == "{" {
		o.locals = append(o.locals, o.clause()...)
		return
	}
	value := o.declared(name)
	if o.next() == "=" {
		literal := o.next()
		if rest := strings.TrimLeft(o.rest, " \t"); rest == "" || strings.ContainsRune(";\r\n", rune(rest[0])) {
			if isQuoted(literal) {
				value = o.Named(model.String, strings.Clone(unescape(literal[1:len(literal)-1])), source.Span{})
			} else if literal != "" && literal[0] >= '0' && literal[0] <= '9' {
				value = o.Numeric(model.Number, numberValue(literal), source.Span{})
			}
		}
	}
	o.File.Exports[strings.Clone(name)] = value
}

// clause reads `a, b as c }`.
func (o *outliner) clause() []namePair {
	var pairs []namePair
	var words []string
	for {
		token := o.next()
		if token != "" && (isWordByte(token[0]) || token == ":") {
			words = append(words, token)
			continue
		}
		if len(words)%2 == 0 && len(words) > 0 && words[0] == "type" {
			words = words[1:]
		}
		if len(words) > 0 {
			pairs = append(pairs, namePair{strings.Clone(words[0]), strings.Clone(words[len(words)-1])})
		}
		if words = words[:0]; token != "," {
			return pairs
		}
	}
}

func (o *outliner) module(quoted string) *model.Value {
	return o.Named(model.Import, strings.Clone(strings.Trim(quoted, `'"`)), source.Span{})
}

// next returns the next word, quoted string or other byte, past comments. At the end it returns "".
func (o *outliner) next() string {
	for {
		o.rest = strings.TrimLeft(o.rest, " \t\r\n")
		if strings.HasPrefix(o.rest, "//") {
			_, o.rest, _ = strings.Cut(o.rest, "\n")
		} else if strings.HasPrefix(o.rest, "/*") {
			_, o.rest, _ = strings.Cut(o.rest, "*/")
		} else {
			break
		}
	}
	end := min(1, len(o.rest))
	switch {
	case end == 0:
	case isWordByte(o.rest[0]):
		for end < len(o.rest) && isWordByte(o.rest[end]) {
			end++
		}
	case o.rest[0] == '"' || o.rest[0] == '\'':
		line, _, _ := strings.Cut(o.rest[1:], "\n")
		end += strings.IndexByte(line, o.rest[0]) + 1
	}
	token := o.rest[:end]
	o.rest = o.rest[end:]
	return token
}

func isQuoted(token string) bool { return len(token) >= 2 && (token[0] == '"' || token[0] == '\'') }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}
