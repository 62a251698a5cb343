package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tailscale/hujson"
)

var errNoObject = errors.New("it is not a JSON object; fix it")

// JSON reads an object, with the comments and trailing commas that tsconfig.json allows.
// It returns nil for a missing file, and notes a problem for a bad one.
func (v *View) JSON(file string) map[string]any {
	object, _ := v.object(file)
	return object
}

func (v *View) object(file string) (object map[string]any, err error) {
	if !v.IsFile(file) && v.tree.overlay[file] == nil {
		return nil, fs.ErrNotExist
	}
	src, err := v.Read(file)
	if err == nil {
		if text := strings.TrimSpace(src.Text); text == "" || text[0] == '[' {
			return nil, errNoObject // no problem for a file that may hold a list of projects
		}
		err = decodeJSON(src.Text, &object)
	}
	if err != nil {
		err = fmt.Errorf("it is not a JSON object (%s), so its settings were not used; fix it", strings.TrimPrefix(err.Error(), "hujson: "))
		v.Problem(file, err.Error())
		return nil, err
	}
	return object, nil
}

func decodeJSON(text string, into any) error {
	if json.Unmarshal([]byte(text), into) == nil {
		return nil
	}
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}

// Dig returns what lies under some keys in decoded JSON or YAML, or nil.
func Dig(data any, keys ...string) any {
	for _, key := range keys {
		fields, _ := data.(map[string]any)
		data = fields[key]
	}
	return data
}

// Strings returns the strings in a JSON value that is one string or a list.
func Strings(value any) []string {
	var all []string
	switch value := value.(type) {
	case string:
		all = append(all, value)
	case []any:
		for _, item := range value {
			all = append(all, Strings(item)...)
		}
	}
	return all
}

// table returns the strings of a JSON object. Package managers pass over values of other types too.
func table(value any) map[string]string {
	fields, _ := value.(map[string]any)
	texts := make(map[string]string, len(fields))
	for key, field := range fields {
		if text, ok := field.(string); ok {
			texts[key] = text
		}
	}
	return texts
}

func text(value any) string {
	text, _ := value.(string)
	return text
}
