package audit

// Concern is why a recommendation matters. A lower one ranks first.
type Concern uint8

// The concerns.
const (
	Philosophy Concern = iota
	Maintainability
	Risk
)

func (c Concern) String() string {
	return [...]string{"test philosophy", "maintainability", "risk"}[c]
}

// Section is a part of the implementation plan.
type Section uint8

// The sections, in the plan's order.
const (
	BehaviourOverImplementation Section = iota
	Snapshots
	UtilityClasses
	QueryMigrations
	AsyncPatterns
	Tooling
	CoverageAndEndToEnd
)

func (s Section) String() string {
	return [...]string{
		"Behaviour over implementation", "Snapshots", "Utility classes", "Query migrations", "Async patterns", "Tooling",
		"Coverage and end-to-end",
	}[s]
}

// theme is the prose of a recommendation, whose actions are the checks that name it.
type theme struct {
	concern                  Concern
	title, why, cost, lesson string
}

var (
	behaviour = theme{Philosophy, "Test what a component does, not how it is built",
		"A test that mocks a component's own parts, or is named after its internals, checks the wiring and not the result.",
		"Refactors break passing tests, while real faults between the parts go unseen.",
		"A test should survive any change that a user cannot notice. Put the seam at the network, and everything inside it is free to move."}
	queries = theme{Philosophy, "Find elements the way users do",
		"Users find a control by its role and label. Test ids and CSS selectors find it even when they cannot.",
		"Markup changes break tests, and a button that loses its label still passes.",
		"A query is an assertion too: finding a button by role and name proves that it is a button and that it says so."}
	interactions = theme{Philosophy, "Interact the way users do",
		"`fireEvent` sends one DOM event. A user's click also moves focus and the pointer, and fails on what cannot be clicked.",
		"Faults in focus, keyboard handling and blocked controls reach users with the tests green.",
		"Simulate the action and not the event, and the test no longer cares which handler the component listens to."}
	snapshots = theme{Philosophy, "Keep snapshots the exception",
		"A large snapshot records everything and states nothing, so a reviewer cannot tell a fault from a change.",
		"People update them unread, and regressions are committed as the new truth.",
		"Choosing what to assert is the test. Two named facts tell the next reader more than a page of markup."}
	styling = theme{Philosophy, "Assert meaning, not utility classes",
		"A class such as `p-4` is how a look is made, not what a user perceives.",
		"Every restyling breaks tests, and none of them can tell whether the page looks right.",
		"State that matters has a name, as an ARIA attribute or a theme token. If it has none, users of assistive technology miss it too."}
	foundations = theme{Maintainability, "Put the basic tooling in place",
		"One runner with Testing Library and its matchers gives every test the same way to render and assert.",
		"Each file works around the gap in its own way, and failures are hard to read.",
		"Setup that every test needs belongs in one place."}
	assertions = theme{Maintainability, "Make each assertion say what it checks",
		"`queryBy*` fails with \"received null\", where `getBy*` prints the DOM; a bare query reads like a leftover.",
		"Failures take longer to understand, and checks get deleted as dead code.",
		"Write a test for the day that it fails: the message is all that the reader gets."}
	waiting = theme{Maintainability, "Wait for one thing, with no side effects",
		"`waitFor` repeats its callback until it stops throwing, so it should hold one assertion and nothing else.",
		"Failures come late and name the wrong cause, and repeated events make results depend on timing.",
		"Act once, wait for the first visible effect, then assert the rest."}
	linting = theme{Maintainability, "Let a linter hold the line",
		"Most faults in this report can be caught as they are typed.",
		"What is cleaned up today grows back, one review at a time.",
		"A convention lasts when a tool checks it."}
	conventions = theme{Maintainability, "Drop the boilerplate",
		"`screen` and automatic clean-up leave less to read and to keep in step.",
		"Newcomers copy the noise, and tests get longer without checking more.",
		"Whatever is not arrange, act or assert hides what the test is about."}
	flakiness = theme{Risk, "Remove the causes of flaky tests",
		"A fixed wait races the machine, and shared state makes a result depend on the order of tests.",
		"Builds fail at random, people learn to rerun them, and real failures slip through.",
		"Wait for the condition and the test is both faster and surer. Give each test its own state and it can run alone."}
	untested = theme{Risk, "Test the components that nothing reaches",
		"No test imports these components, even indirectly.",
		"They can break completely with the suite green.",
		"Start where a fault would spread furthest: one test of a widely used component guards every screen that shows it."}
	coverageFloor = theme{Risk, "Stop coverage from slipping",
		"Without a floor that CI enforces, untested code merges unnoticed.",
		"Coverage erodes a little with each change, and is expensive to win back.",
		"A threshold is a ratchet, not a goal: set it at today's figure and raise it as you go."}
	journeys = theme{Risk, "Cover one critical path end to end",
		"Component tests never see the build, the router and the server work together.",
		"A release can fail on its first screen with every test green.",
		"A few journeys through the real stack catch what no number of isolated tests can."}
)
