package model

import "time"

// Effect is a set of things that a call does. Rules speak of effects, never of a library's names.
type Effect uint64

// The effects. The comments name the fields of API that each one reads.
const (
	Sleep     Effect = 1 << iota // waits Arg Units on clock Key
	Clock                        // reads clock Key, in Units if the reading is a number or its differences are
	Elapsed                      // gives the time since the reading in Arg: up to now with Clock, else up to the receiver; Negated, the time left
	FakeClock                    // stops the clocks in Covers, at the time in Arg
	RealClock                    // starts them again
	Shift                        // moves a time by Arg Units; Unit is negative for a move back
	Calendar                     // gives a part of a date, or formats it; Unit is the finest part, if known
	Truncate                     // cuts a time to whole Units, or sets its finer parts
	Rolls                        // moves or sets a date's month, and spills a day that the month lacks into the next; without Shift, Arg is that day
	Timer                        // gives a channel or context that fires after Arg Units on clock Key

	Random   // draws from generator Key; Arg is the upper bound, if it takes one
	Unique   // with Random: an id, a name or bytes, which no two draws share
	Repeats  // with Random: it picks from a short list, or from the rows that exist
	Shuffles // with Random: the draw goes into the variable in Arg, not into the result
	Seed     // fixes the generators in Covers. A seed that varies is dropped in linking
	Unseed   // lets them vary again

	Network     // connects to the address in Arg through client Key
	FakeNetwork // intercepts the clients in Covers
	Listen      // binds the port or address in Arg
	ReadFile    // reads the path in Arg
	WriteFile   // writes the path in Arg
	FakeFiles   // replaces the file system

	SetGlobal // changes state Key that outlives the test; Arg names the entry, if it has entries
	Restore   // puts back the state in Covers
	Clears    // with Restore: it removes the entry, which is itself a change unless the test had set that

	Expect    // starts a chain of matchers on Arg
	Assert    // checks Relation between Arg and Expected
	Fail      // fails the test outright
	MayAssert // can fail the test in another way: a query that throws, a helper that cannot be seen
	Counts    // fails the test unless assertions ran, or unless an exception is thrown
	Compare   // tells whether Relation holds between Arg and Expected, and fails nothing
	Retries   // waits for a condition by trying again; with Relation Throws, only while its callback throws
	Halts     // with a check: a failure ends the goroutine that it is on
	Soft      // with a check: a failure is recorded, so no catch can drop it
	Idle      // starts a chain of matchers that has none, and so checks nothing

	Acts     // makes a browser start on something, and returns before that is done
	Glances  // with a check: it looks at the page once
	Signals  // tells others through a channel, wait group or emitter, which is Arg
	Locks    // takes the lock in Arg; Negated, gives it back
	Spawns   // starts goroutines of its own, on which it runs the functions in its arguments
	Recovers // turns a panic of its goroutine into a failure of the test
	Releases // closes or removes Arg, which is of no use afterwards

	Skip          // skips the test; what skips only on a condition in its arguments has no effect
	Focus         // skips all other tests
	Todo          // the test is a placeholder
	Parallel      // the test runs beside others
	Serial        // the suite says that its tests depend on their order
	Isolated      // the test has its own process, or the runner restores all globals after it
	Parameterised // one declaration stands for many tests
	DeclaresTests // a helper declares tests of its own
	MockModule    // replaces the module named in Arg

	Log        // prints its arguments and nothing else
	Format     // turns its arguments into text
	Pure       // changes nothing; with Keeps it gives Arg's value, and with Relation Length it counts
	Appends    // adds its arguments to Arg
	Sort       // sorts Arg in place, or gives a result that does not depend on Arg's order
	Unordered  // gives elements in no fixed order
	KeepsOrder // gives its operands' elements, or one for each, in their order
	OrNull     // gives null, never undefined, when it finds nothing
	NeverNull  // gives a list, promise or other object even when it finds nothing

	// Checks is every way in which a call can fail a test.
	Checks = Expect | Assert | Fail | MayAssert | Counts
)

// The Units that stand for parts of a date.
const (
	Month = 30 * 24 * time.Hour
	Year  = 365 * 24 * time.Hour
)

// Address is the Key of a check that Glances at where the browser is, and not at what it shows.
const Address = "address"

// DriverClock is the Key of a Sleep in a browser's driver, which no fake clock reaches.
const DriverClock = "driver"

// Spin is the Key of a Sleep that is a loop around a reading of the clock.
const Spin = "spin"

// Special values of API.Arg.
const (
	ReceiverArg = -1
	NoArg       = -2
)

// API is a row of a language's table: what a symbol does.
type API struct {
	Effects       Effect
	Arg           int
	Operand       *Value // stands in for Arg, where Refine found the operand somewhere else
	Unit          time.Duration
	Async         bool   // takes effect only when awaited
	MayBeHarmless bool   // it often does no harm: the code under test undoes it, or the order happens to hold
	Keeps         bool   // with Pure: its result is Arg's value, in another type or form
	Simulated     bool   // with Sleep: it counts a game's time, which slows down with the machine
	Series        string // for its findings: see finding.Finding
	Instead       string // what to write in its place, in the framework's own terms

	// Key names a clock, generator, client or piece of global state. An entry of Covers matches
	// the same key and any longer one that goes on with ":"; "*" matches all.
	Key    string
	Covers []string

	Relation Relation
	Negated  bool
	Expected []int // the indexes of the expected values; those past the last argument are ignored

	// Role is given to the callback. Suite, Test and Benchmark take their title from the first argument,
	// before which the runner may put Key.
	Role    Role
	Returns Symbol // the result, if it is not the callee's symbol followed by "()"

	// Refine picks the row for one call, where the arguments matter. Nil means no effect.
	Refine func(r Resolver, call *Value) *API
}

// Has reports whether the row has any of the effects.
func (a *API) Has(effects Effect) bool { return a.Effects&effects != 0 }

// OperandOf returns the argument of a call that the row is about, or nil.
func (a *API) OperandOf(call *Value) *Value {
	if a.Operand != nil {
		return a.Operand
	}
	return call.Arg(a.Arg)
}

// Dialect is what holds for one test file: its language's tables, as its runner and the project's
// settings make them. API is required; other functions may be nil.
type Dialect struct {
	Runner string // "vitest", "jest", "playwright", "cypress", "go", "phpunit", ...; "" if unknown

	// API returns a symbol's row, or nil.
	API func(Symbol) *API
	// Canonical folds other spellings and method results into the symbols that API knows.
	// It sees every step of a path, so "Page.locator()" can become "Locator".
	Canonical func(Symbol) Symbol
	// Guess gives a row to a call that has neither a row nor a body, by its shape alone.
	Guess func(r Resolver, call *Value) *API
	// Matcher says what a name in a chain after Expect means.
	Matcher func(name string) Matcher
	// Import returns what a project's module exports under a name, or as a whole if the name is "".
	// It returns nil for a module outside the project.
	Import func(from *File, module, name string) *Value
	// Define returns the project's own definition of a name that it added to a library or to the
	// globals, such as a fixture or a custom command, or nil.
	Define func(Resolver, Symbol) *Value

	Setup    []*File // helper files that run before this one
	Settings []*API  // what the runner's configuration does around every test: FakeClock, Restore

	SharedProcess     bool // test files run in one process, so state leaks from file to file
	SingleThreaded    bool // nothing of the code under test runs while a test sleeps
	DemandsAssertions bool // the runner complains of a test without one
	AllowsUnchecked   bool // but the project has turned that complaint off
	TypesOnly         bool // the file is type-checked and never run
	RejectsDuplicates bool // a file with two tests of one name does not load
	// TestsRunner is set in a runner's own repository, where tests that check nothing, wait or fail by chance are its input.
	TestsRunner bool

	// Advice says how to avoid an effect, for rows without Instead: Sleep, Random, Network, Listen, WriteFile,
	// SetGlobal and Unordered; and how to use Assert, Counts (check that something throws) and FakeClock.
	// It names only tools that the project has, in the version that it has.
	Advice func(Effect) string
	// Provides reports whether the file can use a package: in a version such as "6.7" or a later one, or in any.
	Provides func(name, since string) bool
	// IsOwnModule reports whether an import's specifier names code of the project.
	IsOwnModule func(from *File, specifier string) bool
	// IsWholeMarkup reports whether a value is all that a component or page renders.
	IsWholeMarkup func(Resolver, *Value) bool
	// UtilityClasses returns the classes of a style framework's fixed scales that an assertion expects of an element.
	UtilityClasses func(*Assertion) []string
	// HasUtilityFramework reports whether a file's project makes its styles from such classes.
	HasUtilityFramework func(*File) bool

	// Frontend is the frontend's own, for the rules that are written for its language alone.
	Frontend any
}
