// Package timings keeps how long each test file or package takes, so that shards can be balanced.
package timings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/source"
)

const (
	version = 1
	maxSize = 64 << 20
	longest = 7 * 24 * 3600 * 1000 // no sum of these overflows
)

// Table holds milliseconds by unit: a file, a package, or a job that cannot be divided.
type Table map[string]int64

type stored struct {
	Version      int   `json:"testvetTimings"`
	Milliseconds Table `json:"milliseconds"`
}

// Load reads a file. One that is missing or empty has no timings yet.
func Load(file string) (Table, error) {
	read, err := source.Read(file, file, maxSize)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(read.Text) == "" {
		return Table{}, nil
	}
	saved := stored{Milliseconds: Table{}}
	if err == nil {
		err = json.Unmarshal([]byte(read.Text), &saved)
	}
	switch {
	case saved.Version > version:
		return nil, fmt.Errorf("the timings in %s have version %d, from a newer testvet; use one version in all jobs", file, saved.Version)
	case err == nil && (saved.Version < 1 || saved.Milliseconds == nil):
		err = errors.New("testvet did not write it")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the timings in %s (%w); delete it, or name another file", file, err)
	}
	return saved.Milliseconds, nil
}

// Save replaces a file.
func (t Table) Save(file string) error {
	data, err := json.MarshalIndent(stored{version, t}, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(file, append(data, '\n'))
}

// Cost returns what each unit is expected to take. A new one is taken to be of middling length.
func (t Table) Cost() func(unit string) int64 {
	known := append(slices.Sorted(maps.Values(t)), 1)
	return func(unit string) int64 {
		took, isKnown := t[unit]
		if !isKnown {
			took = known[(len(known)-1)/2]
		}
		return min(took, longest)
	}
}

// Sample is what one runner process took.
type Sample struct {
	Runner string
	Wall   int64 // 0 if it is unknown
	Tests  Table // the sum of each unit's tests
}

// Measure returns the units' timings. Reports leave out the time that it takes to build and load
// a file, so what a runner spent outside its tests is spread over its units.
func Measure(samples []Sample) Table {
	outside, units := map[string]int64{}, map[string]int64{}
	for _, sample := range samples {
		rest := sample.Wall
		for _, took := range sample.Tests {
			rest -= took
		}
		outside[sample.Runner] += max(rest, 0)
		units[sample.Runner] += int64(len(sample.Tests))
	}
	table := Table{}
	for _, sample := range samples {
		for unit, took := range sample.Tests {
			table[unit] = max(table[unit], took+outside[sample.Runner]/units[sample.Runner], 1)
		}
	}
	return table
}
