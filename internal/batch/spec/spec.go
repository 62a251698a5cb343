// Package spec reads a batch job's specification and gives its words their meaning.
package spec

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/tabular"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Spec is a specification without errors.
type Spec struct {
	Title         string
	Language      wording.Language // the language it is written in
	Job           Job
	Inputs        []*Field
	Outputs       []*Output
	Computed      []*Computed // in the order of their slots
	Rules         []*Rule
	Totals        []*Total
	Master        map[string][]string // by table, the columns that rules and transitions look up
	States        *States             // nil without that section
	Tables        []*Table
	Interruptions []*Interruption
	Notes         []*Note
	Requirements  []Requirement // all of them, by line
	Problems      []Problem
}

// Requirement is one line of the specification that cases are traced to.
type Requirement struct {
	ID   string `json:"id"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Stated reports whether the specification has this line.
func (r Requirement) Stated() bool { return r.Line > 0 }

// Requirement finds a requirement by its ID.
func (s *Spec) Requirement(id string) Requirement {
	if i := slices.IndexFunc(s.Requirements, func(r Requirement) bool { return r.ID == id }); i >= 0 {
		return s.Requirements[i]
	}
	return Requirement{}
}

// Expected returns what a requirement says must hold, without its condition.
func (s *Spec) Expected(id string) string {
	text := s.Requirement(id).Text
	if _, then, found := strings.Cut(text, " → "); found {
		return then
	}
	return text
}

// Problem is a contradiction, gap or overlap that leaves the rest of the specification usable.
type Problem struct {
	Kind ProblemKind
	Line int
	Text wording.Text
}

// ProblemKind sorts problems.
type ProblemKind string

// The kinds of problem.
const (
	Contradiction ProblemKind = "contradiction"
	Gap           ProblemKind = "gap"
	Overlap       ProblemKind = "overlap"
	Unchecked     ProblemKind = "unchecked"
)

// The levels of automation.
const (
	Automatic = 1
	Judged    = 2
	HandedOff = 3
)

// Engine is a kind of database.
type Engine string

// The engines.
const (
	NoDatabase Engine = ""
	SQLite     Engine = "SQLite"
	PostgreSQL Engine = "PostgreSQL"
)

// Job holds the settings. One that is left out has no line.
type Job struct {
	Command struct {
		Requirement
		Command
		Shown string // as written
	}
	Input struct {
		Requirement
		tabular.Layout
	}
	Output struct {
		Requirement
		tabular.Layout
		AnyOrder bool
	}
	Rejects struct {
		Requirement
		AsRead bool // it holds the invalid records and nothing else, so it can be checked
	}
	Key struct {
		Requirement
		Fields []int
	}
	Database Database
	Invalid  struct {
		Requirement
		Exit   int
		Aborts bool // nothing of the file is stored
	}
	Malformed struct {
		Requirement
		Exit int
	}
	Rerun struct {
		Requirement
		Idempotent bool
	}
	Volume struct {
		Requirement
		Records int
	}
}

// Database is the setting of that name.
type Database struct {
	Requirement
	Engine Engine
	Schema string // a path from the specification's folder
}

// Command is a command split into arguments, which may hold placeholders such as {input}.
type Command struct{ Env, Args []string }

// Mask hides secrets in the texts that reports show. The commands that are run keep them.
func (s *Spec) Mask(mask func(string) string) {
	texts := []*string{&s.Job.Command.Text, &s.Job.Command.Shown, &s.Job.Database.Text}
	for i := range s.Requirements {
		texts = append(texts, &s.Requirements[i].Text)
	}
	for _, in := range s.Interruptions {
		texts = append(texts, &in.Text, &in.Action, &in.Then)
	}
	for _, rule := range s.Rules {
		texts = append(texts, &rule.Text, &rule.When, &rule.Then)
	}
	for _, note := range s.Notes {
		texts = append(texts, &note.Text)
	}
	for _, text := range texts {
		*text = mask(*text)
	}
}

// Commands lists all that the specification may run.
func (s *Spec) Commands() []Command {
	commands := []Command{s.Job.Command.Command}
	for _, in := range s.Interruptions {
		commands = append(commands, in.Command, in.Undo)
	}
	return commands
}

// Type is a field's type.
type Type string

// The types.
const (
	String  Type = "string"
	Enum    Type = "enum"
	Integer Type = "integer"
	Decimal Type = "decimal"
	Date    Type = "date"
	Boolean Type = "boolean"
)

// Shape is a type with its decimals.
type Shape struct {
	Type     Type
	Decimals int
	Layout   DateLayout
}

// Numeric reports whether values are numbers.
func (s Shape) Numeric() bool { return s.Type == Integer || s.Type == Decimal }

func (s Shape) String() string {
	if s.Type == Decimal {
		return fmt.Sprintf("%s(%d)", s.Type, s.Decimals)
	} else if s.Layout != "" && s.Layout != "YYYY-MM-DD" {
		return fmt.Sprintf("%s(%s)", s.Type, s.Layout)
	}
	return string(s.Type)
}

// Unlimited is the MaxLength of a field without one.
const Unlimited = -1

// Field is an input field. Its index is its slot in expressions.
type Field struct {
	Requirement
	Shape
	Name                 string
	Required             bool
	EmptyIsOpen          bool     // the specification does not say whether it is required, so it is always filled
	Constraints          string   // as written
	Min, Max             *big.Rat // numbers, or days since 1970; nil for an open end
	MinLength, MaxLength int
	MinBytes, MaxBytes   int            // in the input's encoding; zero for an open end
	Pattern              *regexp.Regexp // anchored at both ends
	Values               []string       // of an enum or a boolean
	Examples             []string
	Unique               bool
	Prose                bool // a constraint cannot be checked by rule, so a generated value may be invalid

	File   *tabular.Layout
	column int
}

// Output is an output field.
type Output struct {
	Requirement
	Shape
	Name        string
	Description string
	Slot        int // where its value comes from, or NoSlot
}

// NoSlot marks a value that no rule gives.
const NoSlot = -1

// StateSlot is the slot of the state before a record applies. Inputs come before it.
func (s *Spec) StateSlot() int { return len(s.Inputs) }

// NewStateSlot is the slot of the state after a record applies. Computed values follow it.
func (s *Spec) NewStateSlot() int { return len(s.Inputs) + 1 }

// Computed is a value that rules assign.
type Computed struct {
	Name        string
	Slot        int
	Shape       Shape // that of the output field of this name, if there is one
	Assignments []Assignment
}

// ComputedAt returns the computed value in a slot, or nil.
func (s *Spec) ComputedAt(slot int) *Computed {
	if slot <= s.NewStateSlot() {
		return nil
	}
	return s.Computed[slot-s.NewStateSlot()-1]
}

// ShapeAt returns the type of the value in a slot, as far as it is declared.
func (s *Spec) ShapeAt(slot int) Shape {
	if computed := s.ComputedAt(slot); computed != nil {
		return computed.Shape
	}
	if slot >= 0 && slot < len(s.Inputs) {
		return s.Inputs[slot].Shape
	}
	return Shape{Type: String}
}

// Assignment is one rule's value for a name.
type Assignment struct {
	Rule  *Rule
	Value *formula.Expr // nil if it cannot be computed
}

// Rule is a business rule.
type Rule struct {
	Requirement
	When, Then string
	Level      int
	Condition  *formula.Expr // nil for prose and for Otherwise
	Otherwise  bool          // applies where no other rule gives the same name a value
	Values     []*formula.Expr
	Rejects    bool // a record that meets the condition is invalid, or above level 1 may be
}

// Total is a column that holds a sum, a count, a least or a greatest value for each group of accepted records.
type Total struct {
	Rule          *Rule
	Table, Column string
	Function      string        // sum, count, min or max
	Of            *formula.Expr // for each record
	By            int           // the slot whose value is a group's primary key
}

// None is the state of a key that has no row.
const None = ""

// States is the life of a row.
type States struct {
	Requirement   // that a record without a transition is invalid
	Table, Column string
	Names         []string // None first
	Transitions   []*Transition
}

// Transition is a row of the states table.
type Transition struct {
	Requirement
	From      []string
	When      string
	Condition *formula.Expr
	To        string
}

// Table says what the job does to a table.
type Table struct {
	Requirement
	Name                         string
	Create, Read, Update, Delete bool
}

// Interruption is something that happens to the job while it runs.
type Interruption struct {
	Requirement
	Action, Then  string
	Level         int
	Command, Undo Command // no Command means that the job is killed
	SameAfterward bool    // a rerun gives the database of an undisturbed run
	AllOrNothing  bool    // the interrupted run stores nothing, unless it had finished
}

// Note is prose, which only a person can check.
type Note struct {
	Requirement
	When *formula.Expr // the records that it is about, if that is known
}
