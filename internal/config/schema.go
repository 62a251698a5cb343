package config

import (
	"reflect"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/rule"
)

type schema = map[string]any

// Schema returns the JSON schema of the file, ready to be encoded.
func Schema() map[string]any {
	root := schemaOf(reflect.TypeFor[Config](), "")
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = FileName
	root["definitions"] = rulesDefinitions()
	return root
}

func schemaOf(t reflect.Type, tag reflect.StructTag) schema {
	if own, ok := reflect.New(t).Interface().(custom); ok {
		return own.schema()
	}
	switch value := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Duration]():
		return schema{"type": "string", "pattern": `^([0-9.]+ ?(ms|s|m|h) ?)+$`}
	case t.Kind() == reflect.Pointer:
		return schemaOf(t.Elem(), tag)
	case t.Kind() == reflect.Struct:
		return structSchema(t)
	case t.Kind() == reflect.Slice:
		return listOf(schemaOf(t.Elem(), tag))
	case t.Kind() == reflect.Map:
		return schema{"type": []string{"object", "null"}, "additionalProperties": schemaOf(t.Elem(), tag)}
	case t.Kind() == reflect.Bool:
		return schema{"type": "boolean"}
	case value.CanInt():
		return schema{"type": "integer", "minimum": 0}
	case value.CanFloat():
		return schema{"type": "number"}
	case tag.Get("enum") != "":
		return schema{"enum": strings.Split(tag.Get("enum"), ",")}
	}
	return schema{"type": "string"}
}

func structSchema(t reflect.Type) schema {
	fields := keyedFields(t)
	properties, required := schema{}, []string{}
	for _, field := range fields {
		property := schemaOf(field.Type, field.Tag)
		property["description"] = field.Tag.Get("doc")
		properties[field.key] = property
		if _, isRequired := field.Tag.Lookup("required"); isRequired {
			required = append(required, field.key)
		}
	}
	object := schema{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		object["required"] = required
	}
	if short := fieldTagged(fields, "short"); short != nil {
		return anyOf(schemaOf(short.Type, short.Tag), object)
	}
	return object
}

// listOf allows a lone string in place of a list of strings, as the reader does.
func listOf(item schema) schema {
	if item["type"] == "string" {
		return schema{"type": []string{"array", "string", "null"}, "items": item}
	}
	return schema{"type": []string{"array", "null"}, "items": item}
}

func anyOf(choices ...schema) schema { return schema{"anyOf": choices} }

// Option describes one option of a rule.
type Option struct {
	Key         string `json:"key"`
	Default     any    `json:"default"`
	Description string `json:"description"`
}

// OptionsOf lists a rule's options.
func OptionsOf(r *rule.Rule) []Option {
	options := []Option{}
	if r.Options != nil {
		defaults := reflect.ValueOf(r.Options()).Elem()
		for _, field := range keyedFields(defaults.Type()) {
			value := defaults.FieldByIndex(field.Index)
			if value.Kind() == reflect.Slice && value.IsNil() {
				value = reflect.MakeSlice(value.Type(), 0, 0)
			}
			options = append(options, Option{field.key, value.Interface(), field.Tag.Get("doc")})
		}
	}
	return options
}
