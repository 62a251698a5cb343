package config

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/base/suggest"
)

const (
	maxNodes    = 200_000 // aliases can multiply a small file
	maxProblems = 20
)

// decoder fills structs from YAML nodes. Unlike the library's, it goes on after a mistake,
// suggests what was meant, and accepts keys in any letter case and word style.
type decoder struct {
	file     string
	folder   string // what the file's paths are relative to
	budget   int
	problems []error
}

// custom is a type with a form of its own in the file.
type custom interface {
	decode(d *decoder, node *yaml.Node, name string)
	schema() schema
}

func (d *decoder) problem(at *yaml.Node, format string, arguments ...any) {
	if len(d.problems) < maxProblems {
		d.problems = append(d.problems, fmt.Errorf("%s:%d: %s", d.file, at.Line, fmt.Sprintf(format, arguments...)))
	}
}

// enter follows an alias. It returns nil for an empty value, and once the budget is spent.
func (d *decoder) enter(node *yaml.Node) *yaml.Node {
	if d.budget--; d.budget == 0 {
		d.problem(node, "the file expands to more than %d values; use fewer YAML aliases", maxNodes)
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if d.budget <= 0 || isNull(node) {
		return nil
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func (d *decoder) decode(node *yaml.Node, into reflect.Value, name string, tag reflect.StructTag) {
	if node = d.enter(node); node == nil {
		return
	}
	if own, ok := into.Addr().Interface().(custom); ok {
		own.decode(d, node, name)
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(node, into.Elem(), name, tag)
	case reflect.Struct:
		d.decodeStruct(node, into, name)
	case reflect.Slice:
		list := items(node)
		into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
		for i, item := range list {
			d.decode(item, into.Index(i), name, tag)
		}
	case reflect.Map:
		into.Set(reflect.MakeMap(into.Type()))
		for _, pair := range d.pairs(node, name) {
			value := reflect.New(into.Type().Elem()).Elem()
			d.decode(pair.value, value, pair.key.Value, tag)
			into.SetMapIndex(reflect.ValueOf(pair.key.Value).Convert(into.Type().Key()), value)
		}
	default:
		if wanted := setScalar(node, into, tag); wanted != "" {
			d.problem(node, "%s must be %s", name, wanted)
		}
	}
}

// items lets a lone value stand for a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

type pair struct{ key, value *yaml.Node }

// pairs returns a mapping's entries, those merged in with << first.
func (d *decoder) pairs(node *yaml.Node, name string) (merged []pair) {
	if node.Kind != yaml.MappingNode {
		d.problem(node, "%s must hold `key: value` lines, with a space after each colon", name)
		return nil
	}
	var own []pair
	lines := map[string]int{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if first, repeated := lines[key.Value]; repeated {
			d.problem(key, "%q is already set on line %d; keep one", key.Value, first)
		}
		if lines[key.Value] = key.Line; key.Value != "<<" {
			own = append(own, pair{key, value})
			continue
		}
		for _, item := range slices.Backward(items(value)) {
			d.budget = max(d.budget-100, min(d.budget, 1)) // a mapping can merge itself
			if item = d.enter(item); item != nil {
				merged = append(merged, d.pairs(item, name)...)
			}
		}
	}
	return append(merged, own...)
}

func (d *decoder) decodeStruct(node *yaml.Node, into reflect.Value, name string) {
	fields := keyedFields(into.Type())
	if short := fieldTagged(fields, "short"); short != nil && node.Kind == yaml.ScalarNode {
		d.decode(node, into.FieldByIndex(short.Index), name, short.Tag)
		return
	}
	earlier := len(d.problems)
	for _, pair := range d.pairs(node, name) {
		d.decodeField(pair, into, name)
	}
	for _, field := range fields {
		if _, required := field.Tag.Lookup("required"); required && len(d.problems) == earlier && into.FieldByIndex(field.Index).IsZero() {
			d.problem(node, "this entry of %s lacks %q; add it", name, field.key)
		}
	}
}

func (d *decoder) decodeField(entry pair, into reflect.Value, name string, otherKeys ...string) {
	keys := otherKeys
	for _, field := range keyedFields(into.Type()) {
		if fold(field.key) == fold(entry.key.Value) {
			d.decode(entry.value, into.FieldByIndex(field.Index), field.key, field.Tag)
			return
		}
		keys = append(keys, field.key)
	}
	d.problem(entry.key, "unknown key %q in %s%s", entry.key.Value, name, hintOrList(entry.key.Value, keys))
}

func hintOrList(typed string, known []string) string {
	if hint := suggest.Hint(typed, known); hint != "" {
		return hint
	}
	return "; use one of " + strings.Join(known, ", ")
}

type keyedField struct {
	reflect.StructField
	key string
}

func keyedFields(of reflect.Type) (fields []keyedField) {
	for _, field := range reflect.VisibleFields(of) {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
			fields = append(fields, keyedField{field, key})
		}
	}
	return fields
}

func fieldTagged(fields []keyedField, tag string) *keyedField {
	for i := range fields {
		if _, tagged := fields[i].Tag.Lookup(tag); tagged {
			return &fields[i]
		}
	}
	return nil
}

// fold makes max-lines, max_lines and maxLines equal.
func fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// setScalar returns what the value should have been, or "" if it was right.
func setScalar(node *yaml.Node, into reflect.Value, tag reflect.StructTag) (wanted string) {
	text := strings.TrimSpace(node.Value)
	number, err := strconv.ParseFloat(text, 64)
	isNumber := err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	switch {
	case into.Type() == reflect.TypeFor[time.Duration]():
		duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
		if err != nil || duration < 0 {
			return "a time with its unit, as in 90s or 10m"
		}
		into.SetInt(int64(duration))
	case into.Kind() == reflect.Bool:
		at := slices.Index([]string{"true", "yes", "on", "false", "no", "off"}, strings.ToLower(text))
		if at < 0 {
			return "true or false"
		}
		into.SetBool(at < 3)
	case into.CanInt():
		if !isNumber || number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
			return "a whole number, 0 or more"
		}
		into.SetInt(int64(number))
	case into.CanFloat():
		if !isNumber {
			return "a number, as in 80 or 0.5"
		}
		into.SetFloat(number)
	case node.Kind != yaml.ScalarNode:
		return "a single value, not a list or a mapping"
	case tag.Get("enum") != "":
		values := strings.Split(tag.Get("enum"), ",")
		at := slices.IndexFunc(values, func(value string) bool { return fold(value) == fold(text) })
		if at < 0 {
			return fmt.Sprintf("one of %s, not %q%s", strings.Join(values, ", "), text, suggest.Hint(text, values))
		}
		into.SetString(values[at])
	default:
		into.SetString(node.Value)
	}
	return ""
}
