package config

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules"
)

// Rules is the entries of a `rules` mapping, those for whole families first.
type Rules []setting

// setting is what one entry says about the rules that its key names.
type setting struct {
	rules   []*rule.Rule
	family  bool
	off     bool
	level   finding.Level // Off keeps the rule's own
	options []pair
}

var levelWords = []string{"off", "on", "note", "warning", "error"}

func (list *Rules) decode(d *decoder, node *yaml.Node, name string) {
	var families, singles Rules
	for _, entry := range d.pairs(node, name) {
		named, err := LookUp(entry.key.Value)
		if err != nil {
			d.problem(entry.key, "%v", err)
			continue
		}
		s := setting{rules: named, family: isFamily(entry.key.Value)}
		s.read(d, entry.value, entry.key.Value)
		if s.family {
			families = append(families, s)
		} else {
			singles = append(singles, s)
		}
	}
	*list = append(families, singles...)
}

// read accepts a level, a mapping of level and options, or ESLint's list of both.
func (s *setting) read(d *decoder, value *yaml.Node, name string) {
	if value = d.enter(value); value == nil {
		return
	}
	for i, part := range items(value) {
		if part = d.enter(part); part == nil {
			continue
		}
		switch options := OptionsOf(s.rules[0]); {
		case part.Kind == yaml.MappingNode:
			for _, entry := range d.pairs(part, name) {
				s.readKey(d, entry, name)
			}
		case i > 0 && len(options) == 1: // as in no-dom-import: [error, react]
			s.readKey(d, pair{&yaml.Node{Value: options[0].Key, Line: part.Line}, part}, name)
		default:
			s.readLevel(d, part, name)
		}
	}
}

// movedOptions says what stands for the ESLint options of the rules that have another name here.
var movedOptions = map[string]string{
	"assertfunctionnames":    "testvet follows your helpers, so list only those it cannot see, under helpers.assert",
	"assertfunctionpatterns": "testvet follows your helpers, so list only those it cannot see, under helpers.assert",
	"maxsize":                "use max-lines",
	"inlinemaxsize":          "use max-lines",
	"allowedsnapshots":       "put a testvet:ignore comment on each such snapshot",
	"allowconditional":       "conditional skips are always allowed, so remove it",
}

func (s *setting) readKey(d *decoder, entry pair, name string) {
	switch key := fold(entry.key.Value); {
	case key == "level":
		s.readLevel(d, entry.value, name)
	case movedOptions[key] != "":
		d.problem(entry.key, "ESLint's option %q does not exist here; %s", entry.key.Value, movedOptions[key])
	case s.family || s.rules[0].Options == nil:
		d.problem(entry.key, "unknown key %q in %s, which has no options; only level can be set", entry.key.Value, name)
	default:
		d.decodeField(entry, reflect.ValueOf(s.rules[0].Options()).Elem(), name, "level")
		s.options = append(s.options, entry)
	}
}

func (s *setting) readLevel(d *decoder, node *yaml.Node, name string) {
	if node = d.enter(node); node == nil {
		return
	}
	switch word := fold(node.Value); word {
	case "off", "false", "no", "0":
		s.off = true
	case "on", "true", "yes":
	case "note", "info":
		s.level = finding.Note
	case "warning", "warn", "1":
		s.level = finding.Warning
	case "error", "2":
		s.level = finding.Error
	default:
		d.problem(node, "unknown level %q for %s%s", node.Value, name, hintOrList(word, levelWords))
	}
}

// setOptions sets the entry's options, which were checked when the file was read, in a rule's struct.
func (s *setting) setOptions(options any) {
	d := &decoder{folder: ".", budget: maxNodes}
	for _, entry := range s.options {
		d.decodeField(entry, reflect.ValueOf(options).Elem(), "")
	}
}

func (*Rules) schema() schema { return schema{"allOf": []schema{{"$ref": "#/definitions/rules"}}} }

func rulesDefinitions() schema {
	level, plain := schema{"$ref": "#/definitions/level"}, []schema{{"$ref": "#/definitions/setting"}}
	withLevel := func(object schema) []schema {
		object["properties"].(schema)["level"] = level
		eslint := schema{"type": "array", "items": []schema{level, {"type": []string{"object", "string"}}}}
		return []schema{level, object, eslint}
	}
	properties := schema{}
	for _, r := range rules.All() {
		forms := plain
		if r.Options != nil {
			forms = withLevel(structSchema(reflect.TypeOf(r.Options()).Elem()))
		}
		for _, name := range slices.Concat([]string{r.ID}, r.Aliases) {
			properties[name] = schema{"description": r.Summary, "anyOf": forms}
		}
		properties[familyOf(r.ID)] = plain[0]
	}
	return schema{
		"level":   anyOf(schema{"enum": levelWords}, schema{"enum": []any{"warn", 0, 1, 2, true, false}}),
		"setting": anyOf(withLevel(structSchema(reflect.TypeFor[struct{}]()))...),
		"rules":   schema{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false},
	}
}

func isFamily(name string) bool { return strings.HasSuffix(strings.TrimSpace(name), "/*") }

func familyOf(id string) string { return id[:strings.IndexByte(id, '/')+1] + "*" }
