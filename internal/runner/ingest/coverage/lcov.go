package coverage

import (
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// lcovRecord is the state between SF and end_of_record.
type lcovRecord struct {
	file     *File
	branches counter
	declared map[string][]Function // by name or index, until its count is read
}

func parseLCOV(text string) (*Profile, error) {
	profile := newProfile()
	var record *lcovRecord
	for line := range strings.Lines(text) {
		switch kind, value, _ := strings.Cut(strings.TrimSpace(line), ":"); {
		case kind == "SF":
			record = &lcovRecord{profile.file(value), counter{}, map[string][]Function{}}
		case kind == "end_of_record":
			record = nil
		case record != nil:
			record.take(kind, value)
		}
	}
	if record != nil {
		return nil, reportfile.ErrCutShort
	}
	return profile, nil
}

func (r *lcovRecord) take(kind, value string) {
	first, rest, _ := strings.Cut(value, ",")
	second, third, _ := strings.Cut(rest, ",")
	switch kind {
	case "DA":
		r.file.lines.add(atoi(first), isHit(second))
	case "BRDA":
		r.file.branches.add(r.branches.next(atoi(first)), isHit(value[strings.LastIndexByte(value, ',')+1:]))
	case "FN":
		if atoi(second) > 0 && third != "" { // lcov 2 adds the last line
			rest = third
		}
		function := Function{rest, atoi(first)}
		r.declared[rest] = append(r.declared[rest], function)
		r.file.functions.add(function, false)
	case "FNDA":
		if namesakes := r.declared[rest]; len(namesakes) > 0 {
			r.file.functions.add(namesakes[0], isHit(first))
			r.declared[rest] = namesakes[1:]
		}
	case "FNL":
		r.declared[first] = []Function{{Line: atoi(second)}}
	case "FNA":
		if located := r.declared[first]; len(located) > 0 {
			r.file.functions.add(Function{third, located[0].Line}, isHit(second))
		}
	}
}
