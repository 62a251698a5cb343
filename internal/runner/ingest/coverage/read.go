package coverage

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// ErrUnknownFormat means that a file is no coverage report at all, rather than a damaged one.
var ErrUnknownFormat = errors.New("it is not Istanbul JSON, lcov, Clover, Cobertura or a Go profile; have the runner write one of these")

// Read reads a report of any known format. root is the project's absolute root, and dir is where
// the runner ran, or "". Its errors name the file, the cause and the next step.
func Read(path, root, dir string) (*Profile, error) {
	text, err := reportfile.Read(path)
	var profile *Profile
	if err == nil {
		profile, err = parse(text, reportfile.NewProject(root, dir))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the coverage report %s: %w", path, err)
	}
	return profile, nil
}

func parse(text string, project *reportfile.Project) (*Profile, error) {
	var reported *Profile
	var err error
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, "mode:"):
		return parseGo(text, project)
	case strings.HasPrefix(text, "{"):
		reported, err = parseIstanbul(text)
	case strings.HasPrefix(text, "<"):
		reported, err = parseXML(text, project)
	case strings.HasPrefix(text, "TN:") || strings.HasPrefix(text, "SF:"):
		reported, err = parseLCOV(text)
	default:
		err = ErrUnknownFormat
	}
	if err != nil {
		return nil, err
	}
	paths, profile := project.Paths(slices.Sorted(maps.Keys(reported.files))), newProfile()
	for _, file := range reported.Files() {
		profile.add(paths.File(file.Path), file)
	}
	return profile, nil
}

func atoi(digits string) int {
	number, _ := strconv.Atoi(strings.TrimSpace(digits))
	return number
}

// isHit reads a count, which some tools write with an exponent or past 64 bits.
func isHit(count string) bool {
	number, _ := strconv.ParseFloat(strings.TrimSpace(count), 64)
	return number > 0
}

// counter numbers the items that start on each line.
type counter map[int]int

func (c counter) next(line int) item {
	c[line]++
	return item{line, c[line]}
}
