// Package dataset is the generated cases with their data, as 3_testdata.json stores them.
package dataset

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

// Version is that of the stored form.
const Version = 1

// Schema is the JSON Schema of the stored form.
//
//go:embed schema.json
var Schema []byte

// SchemaFile is the name under which the schema lies beside the data.
const SchemaFile = "3_testdata.schema.json"

// Dataset holds no expected results: those always come from the specification.
type Dataset struct {
	Schema  string   `json:"$schema"`
	Version int      `json:"version"`
	Seed    uint64   `json:"seed"`
	Fields  []string `json:"fields"`
	Cases   []*Case  `json:"cases"`
	Bulk    Bulk     `json:"bulk"`
}

// Bulk is the valid records that the cases about volume and interruptions share.
type Bulk struct {
	Before  []Row    `json:"before,omitempty"`
	Records []Record `json:"records,omitempty"`
}

// Priority says how much a case's failure matters.
type Priority string

// The priorities.
const (
	Critical Priority = "Critical"
	High     Priority = "High"
	Medium   Priority = "Medium"
	Low      Priority = "Low"
)

// Case is one test case.
type Case struct {
	ID           string          `json:"id"`
	Name         string          `json:"name"`
	Category     sample.Category `json:"category"`
	Priority     Priority        `json:"priority"`
	Level        int             `json:"level"`
	Requirements []string        `json:"requirements"` // the first is what the case is about
	Field        string          `json:"field,omitempty"`
	Instructions string          `json:"instructions,omitempty"` // for the person at level 2 or 3
	Several      bool            `json:"breaks_several,omitempty"`
	Before       []Row           `json:"before,omitempty"`
	Runs         []File          `json:"runs,omitempty"`
	Rerun        bool            `json:"rerun,omitempty"` // the last file is run a second time
	Interruption *Interruption   `json:"interruption,omitempty"`
}

// Row is in the database before the first run.
type Row struct {
	Values []string `json:"values"`
	State  string   `json:"state,omitempty"`
}

// File is the input of one run.
type File struct {
	Form    Form     `json:"form,omitempty"`
	Bulk    bool     `json:"bulk,omitempty"` // the shared records come first
	Records []Record `json:"records,omitempty"`
}

// Record is a row of a file.
type Record struct {
	Values  []string `json:"values"`
	Subject bool     `json:"subject,omitempty"` // the case is about it; the others surround or prepare it
	Breaks  []string `json:"breaks,omitempty"`  // as in IF-005:range, BR-003 or ST-000
	Open    bool     `json:"open,omitempty"`    // the specification does not say whether it is valid
	Damage  Form     `json:"damage,omitempty"`
}

// Interruption says when a line of the specification's Interruptions is carried out.
type Interruption struct {
	ID      string `json:"id"`
	Percent int    `json:"percent,omitempty"` // of the time from the first write to the database until the job's end
}

// Records returns all of a file's records.
func (d *Dataset) Records(file File) []Record {
	if !file.Bulk {
		return file.Records
	}
	return slices.Concat(d.Bulk.Records, file.Records)
}

// Before returns all rows that a case starts with.
func (d *Dataset) Before(c *Case) []Row {
	if slices.ContainsFunc(c.Runs, func(file File) bool { return file.Bulk }) {
		return slices.Concat(d.Bulk.Before, c.Before)
	}
	return c.Before
}

// Cells returns the values of records.
func Cells(records []Record) [][]string {
	cells := make([][]string, len(records))
	for i, record := range records {
		cells[i] = record.Values
	}
	return cells
}

// Encode writes JSON with a line for each case and each record, to be read and compared by people.
func (d *Dataset) Encode() ([]byte, error) {
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(d); err != nil {
		return nil, err
	}
	// Inside a string a quote follows a backslash, so these occur only as structure.
	data := compact.Bytes()
	for _, start := range [][2]string{{`{"id":"TC`, "\n  "}, {`{"values":`, "\n    "}, {`"bulk":{`, "\n"}} {
		data = bytes.ReplaceAll(data, []byte(start[0]), []byte(start[1]+start[0]))
	}
	return data, nil
}

// Decode reads the stored form.
func Decode(text string) (*Dataset, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	var d Dataset
	if err := decoder.Decode(&d); err != nil && d.Version <= Version {
		return nil, fmt.Errorf("it does not follow its schema (%w); correct it, or delete it to generate it again", err)
	}
	if d.Version != Version {
		return nil, fmt.Errorf("its version %d is not known; upgrade testvet, or delete it to generate it again", d.Version)
	}
	return &d, nil
}

// World returns the main table as a case finds it.
func (d *Dataset) World(s *spec.Spec, c *Case) oracle.World {
	world := oracle.World{}
	for _, row := range d.Before(c) {
		world[oracle.Key(s, row.Values)] = oracle.Row{State: row.State}
	}
	return world
}
