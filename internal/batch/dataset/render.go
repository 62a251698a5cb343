package dataset

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
)

// Render writes a file as the job gets it.
func (d *Dataset) Render(s *spec.Spec, file File) []byte {
	if file.Form == ZeroBytes {
		return nil
	}
	var lines []string
	layout := &s.Job.Input.Layout
	render := func(record Record) string {
		switch layout.Format {
		case tabular.JSONL:
			return jsonLine(s, file.Form, record)
		case tabular.Fixed:
			return fixedLine(layout, record)
		}
		return delimitedLine(layout, file.Form, record)
	}
	if layout.Header {
		header := slices.Clone(d.Fields)
		switch file.Form {
		case WrongHeader:
			header[len(header)-1] += "_x"
		case WrongFirst:
			header[0] = "x_" + header[0]
		}
		if file.Form != NoHeader {
			lines = append(lines, render(Record{Values: header}))
		}
	}
	for _, record := range d.Records(file) {
		lines = append(lines, render(record))
	}
	lineBreak := "\n"
	switch file.Form {
	case CRLF:
		lineBreak = "\r\n"
	case BlankLines:
		lineBreak = "\n\n"
	}
	text := strings.Join(lines, lineBreak)
	if file.Form != NoFinalBreak && len(lines) > 0 {
		text += lineBreak
	}
	switch file.Form {
	case BOM:
		text = tabular.ByteOrderMark + text
	case UTF16:
		utf16, _ := tabular.EncodingNamed("utf-16le")
		return slices.Concat(utf16.Encode(tabular.ByteOrderMark), utf16.Encode(text))
	}
	return layout.Encoding.Encode(text)
}

func fixedLine(layout *tabular.Layout, record Record) string {
	cells := make([]string, len(record.Values))
	spoilt := 0 // the widest field, preferably one of text
	for i, value := range record.Values {
		if cells[i] = layout.Pad(i, value); !layout.Columns[i].Numeric && (layout.Columns[spoilt].Numeric || layout.Columns[i].Width > layout.Columns[spoilt].Width) {
			spoilt = i
		}
	}
	if record.Damage == BadBytes {
		cells[spoilt] = tabular.Undecodable + strings.Repeat("x", max(layout.Columns[spoilt].Width-len(layout.Encoding.Lacking()), 0))
	}
	line := strings.Join(cells, "")
	switch _, last := utf8.DecodeLastRuneInString(line); record.Damage {
	case ByteShort:
		return line[:len(line)-last]
	case ByteLong:
		return line + "0"
	case SpaceAfter:
		return line + " "
	}
	return line
}

func delimitedLine(layout *tabular.Layout, form Form, record Record) string {
	format, delimiter, wrong := layout.Format, layout.Delimiter, ","
	if delimiter == wrong {
		wrong = ";"
	}
	cells := make([]string, len(record.Values))
	for i, value := range record.Values {
		needsQuotes := strings.ContainsAny(value, delimiter+"\r\n") || strings.HasPrefix(value, `"`) ||
			format == tabular.CSV && strings.Contains(value, `"`) || len(cells) == 1 && spec.IsEmpty(value)
		if cells[i] = value; needsQuotes || form == AllQuoted {
			cells[i] = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		}
	}
	last := len(cells) - 1
	for _, change := range []Form{form, record.Damage} {
		switch change {
		case Delimiter:
			delimiter = wrong
		case MissingColumn, ShortRow:
			cells = cells[:last]
		case ExtraColumn, LongRow:
			cells = append(cells, "extra")
		case EmptyExtra:
			cells = append(cells, "")
		case OtherColumns:
			slices.Reverse(cells)
		case OpenQuote:
			cells[last] = `"` + strings.ReplaceAll(cells[last], `"`, "")
		case AfterQuote:
			cells[last] = `"` + strings.ReplaceAll(cells[last], `"`, "") + `"x`
		case BadBytes:
			cells[last] = strings.ReplaceAll(cells[last], `"`, "") + tabular.Undecodable
		}
		last = max(len(cells)-1, 0)
		if len(cells) == 0 {
			break
		}
	}
	return strings.Join(cells, delimiter)
}

func jsonLine(s *spec.Spec, form Form, record Record) string {
	members := make([]string, len(record.Values))
	for i, value := range record.Values {
		members[i] = jsonString(s.Inputs[i].Name) + ":" + jsonValue(s.Inputs[i].Shape, value, s.Job.Input.QuotedValues)
	}
	switch {
	case form == OtherKeys:
		slices.Reverse(members)
	case record.Damage == ShortRow:
		members = members[:len(members)-1]
	case record.Damage == LongRow:
		members = append(members, `"extra":"extra"`)
	}
	line := "{" + strings.Join(members, ",") + "}"
	switch record.Damage {
	case CutShort:
		return line[:len(line)-1]
	case NotObject:
		return "[" + line + "]"
	case BadBytes:
		at := strings.LastIndex(line, `"`)
		return line[:max(at, 0)] + tabular.Undecodable + line[max(at, 0):]
	}
	return line
}

func jsonValue(shape spec.Shape, value string, quoted bool) string {
	switch {
	case quoted || shape.Type == spec.String || shape.Type == spec.Enum:
	case value == "":
		return "null"
	case shape.Type == spec.Boolean && (value == "true" || value == "false"):
		return value
	case shape.Numeric() && strings.Trim(value, "-.0123456789e") == "" && json.Valid([]byte(value)):
		return value
	}
	return jsonString(value)
}

func jsonString(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes, and a Builder never fails
	return strings.TrimSuffix(out.String(), "\n")
}
