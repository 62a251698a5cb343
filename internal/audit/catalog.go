package audit

// definition is one check: when it holds, how it is graded, and what to do if it does not.
type definition struct {
	id, layer string
	class     string
	holds     string
	soft      bool // never worse than partial
	needs     need
	grade     func(*subject) verdict

	remedy  string // what to do, as an instruction
	theme   *theme
	section Section
	impact  float64 // what fixing it gains, from 1 to 10
	minutes float64 // to fix one place
}

type need uint8

const (
	needsRunner need = 1 << iota
	needsTests
	needsReact
	needsDOM       // tests that render something
	needsLibrary   // it is about the packages of Testing Library
	needsUnitTests // a package that tests with Playwright or Cypress alone can do without
	needsRun       // its evidence comes partly from --with-run, when that is given
)

// The lint rules on which checks rest.
const (
	ruleFixedWait   = "flaky/fixed-wait"
	ruleLeakedState = "flaky/leaked-state"
	ruleSharedState = "flaky/shared-state"
	ruleTooLarge    = "snapshot/too-large"
	ruleWhole       = "snapshot/whole-component"
	ruleTooMany     = "snapshot/too-many"
	rulePriority    = "query/priority"
	ruleRole        = "query/redundant-role"
	ruleSelector    = "testing-library/no-node-access"
	ruleCrowdedWait = "testing-library/no-wait-for-multiple-assertions"
	ruleEmptyWait   = "testing-library/no-wait-for-empty-callback"
	ruleTitle       = "design/implementation-name"
	ruleUtility     = "design/utility-class-assertion"
	ruleMock        = "design/internal-mock"
	ruleScreen      = "testing-library/prefer-screen-queries"
	ruleViewName    = "testing-library/render-result-naming-convention"
	ruleFindBy      = "testing-library/prefer-find-by"
	rulePresence    = "testing-library/prefer-presence-queries"
	ruleSideEffects = "testing-library/no-wait-for-side-effects"
	ruleAct         = "testing-library/no-unnecessary-act"
	ruleCleanup     = "testing-library/no-manual-cleanup"
	ruleExplicit    = "testing-library/prefer-explicit-assert"
)

func catalog() []definition {
	var all []definition
	for i, checks := range [][]definition{toolingChecks(), queryChecks(), interactionChecks(), designChecks()} {
		for _, check := range checks {
			check.layer = Layers()[i].ID
			all = append(all, check)
		}
	}
	return all
}

func toolingChecks() []definition {
	const companion = needsDOM | needsLibrary
	return []definition{{
		id: "single-test-runner", class: "tooling-gap", holds: "Exactly one of Vitest and Jest is installed.", needs: needsUnitTests,
		grade: eachPackage(singleRunner), remedy: "Settle on one of Vitest and Jest",
		theme: &foundations, section: Tooling, impact: 9, minutes: 120,
	}, {
		id: "react-testing-library-installed", class: "tooling-gap", holds: "`@testing-library/react` is a dependency.", needs: needsReact | needsLibrary,
		grade: eachPackage(installed("@testing-library/react", "@testing-library/preact")), remedy: "Install `@testing-library/react`",
		theme: &foundations, section: Tooling, impact: 8, minutes: 10,
	}, {
		id: "user-event-installed", class: "tooling-gap", holds: "`@testing-library/user-event` is a dependency.", needs: companion,
		grade: eachPackage(userEventInstalled), remedy: "Install `@testing-library/user-event`",
		theme: &interactions, section: Tooling, impact: 2, minutes: 5,
	}, {
		id: "jest-dom-installed", class: "tooling-gap", holds: "`@testing-library/jest-dom` is a dependency.", needs: companion,
		grade: eachPackage(installed("@testing-library/jest-dom")), remedy: "Install `@testing-library/jest-dom`",
		theme: &foundations, section: Tooling, impact: 3, minutes: 5,
	}, {
		id: "testing-library-lint-configured", class: "tooling-gap", holds: "Testing Library's lint rules are on, in ESLint or in testvet.", needs: companion,
		grade: eachPackage(linted("testing-library")), remedy: "Turn on the Testing Library lint rules",
		theme: &linting, section: Tooling, impact: 4.5, minutes: 20,
	}, {
		id: "jest-dom-lint-configured", class: "tooling-gap", holds: "jest-dom's lint rules are on, in ESLint or in testvet.", needs: companion,
		grade: eachPackage(linted("jest-dom")), remedy: "Turn on the jest-dom lint rules",
		theme: &linting, section: Tooling, impact: 1.5, minutes: 15,
	}, {
		id: "jest-dom-loaded-in-setup", class: "tooling-gap", holds: "The runner's setup file imports jest-dom.", needs: needsRunner | companion,
		grade: eachPackage(jestDOMInSetup), remedy: "Import jest-dom once, in the runner's setup file",
		theme: &foundations, section: Tooling, impact: 2, minutes: 10,
	}, {
		id: "coverage-thresholds-configured", class: "coverage-gap", holds: "Line, statement, branch and function thresholds are set.", needs: needsRunner | needsRun,
		grade: coverageThresholds, remedy: "Set the four coverage thresholds just under today's figures",
		theme: &coverageFloor, section: CoverageAndEndToEnd, impact: 4, minutes: 15,
	}, {
		id: "end-to-end-framework-present", class: "coverage-gap", holds: "Playwright or Cypress is installed.", soft: true,
		grade: endToEndFramework, remedy: "Install Playwright",
		theme: &journeys, section: CoverageAndEndToEnd, impact: 2, minutes: 30,
	}}
}

func queryChecks() []definition {
	const source = needsTests | needsDOM
	return []definition{{
		id: "priority-one-queries", class: "brittle-selector", holds: "Most queries go by role, label, placeholder, text or display value.", needs: source,
		grade: priorityOne, remedy: "Move queries up the ladder, to a role, label or text",
		theme: &queries, section: QueryMigrations, impact: 8, minutes: 3,
	}, {
		id: "test-id-queries-rare", class: "brittle-selector", holds: "Test ids are the last resort.", needs: source,
		grade: testIDsRare, remedy: "Replace test ids with a role, label or text",
		theme: &queries, section: QueryMigrations, impact: 8, minutes: 3,
	}, {
		id: "no-query-selector", class: "brittle-selector", holds: "No test calls `querySelector` on the container or the document.", needs: source,
		grade: noQuerySelector, remedy: "Replace `querySelector` with a query by role or text",
		theme: &queries, section: QueryMigrations, impact: 8, minutes: 4,
	}, {
		id: "queries-via-screen", class: "convention", holds: "Queries come from `screen`, not from what `render` returns.", needs: source,
		grade: none("query outside `screen`", ruleScreen), remedy: "Call queries on `screen`",
		theme: &conventions, section: QueryMigrations, impact: 2, minutes: 0.5,
	}, {
		id: "render-result-named-view", class: "convention", holds: "What `render` returns is named `view`, not `wrapper`.", soft: true, needs: source,
		grade: none("render result with another name", ruleViewName), remedy: "Name what `render` returns `view`, or destructure it",
		theme: &conventions, section: QueryMigrations, impact: 0.5, minutes: 0.5,
	}, {
		id: "by-role-dominant", class: "brittle-selector", holds: "`ByRole` leads among the queries of priority 1.", soft: true, needs: source,
		grade: byRoleDominant, remedy: "Find buttons, links, headings and fields by role and name",
		theme: &queries, section: QueryMigrations, impact: 2.5, minutes: 2,
	}, {
		id: "no-redundant-aria-roles", class: "brittle-assertion", holds: "No test asserts a `role` attribute that the element has by nature.", needs: source,
		grade: none("redundant role assertion", ruleRole), remedy: "Drop assertions on `role`: the query by role proves it",
		theme: &conventions, section: QueryMigrations, impact: 1, minutes: 1,
	}}
}

func interactionChecks() []definition {
	const source = needsTests | needsDOM
	return []definition{{
		id: "user-event-preferred", class: "unrealistic-interaction", holds: "Most interactions use `userEvent`, not `fireEvent`.", needs: source,
		grade: userEventPreferred, remedy: "Replace `fireEvent` with `userEvent` for clicks and typing",
		theme: &interactions, section: AsyncPatterns, impact: 7, minutes: 1.5,
	}, {
		id: "find-by-for-appearance", class: "async-misuse", holds: "No `waitFor` wraps a lone `getBy*`.", needs: source,
		grade: none("`waitFor` around a lone query", ruleFindBy), remedy: "Replace `waitFor` around a query with `await findBy*`",
		theme: &waiting, section: AsyncPatterns, impact: 2, minutes: 0.5,
	}, {
		id: "query-by-for-absence-only", class: "weak-assertion", holds: "`queryBy*` asserts absence only.", needs: source,
		grade: none("presence assertion on `queryBy*`", rulePresence), remedy: "Assert presence with `getBy*`, which prints the DOM when it fails",
		theme: &assertions, section: AsyncPatterns, impact: 3, minutes: 0.3,
	}, {
		id: "wait-for-single-assertion", class: "async-misuse", holds: "A `waitFor` callback holds one assertion.", needs: source,
		grade: none("`waitFor` with several assertions", ruleCrowdedWait), remedy: "Wait for one assertion and make the others after it",
		theme: &waiting, section: AsyncPatterns, impact: 2, minutes: 1,
	}, {
		id: "wait-for-not-empty", class: "async-misuse", holds: "No `waitFor` callback is empty.", needs: source,
		grade: none("empty `waitFor`", ruleEmptyWait), remedy: "Give each empty `waitFor` the assertion that it waits for",
		theme: &waiting, section: AsyncPatterns, impact: 6, minutes: 4,
	}, {
		id: "wait-for-no-side-effects", class: "async-misuse", holds: "A `waitFor` callback fires no events and changes no state.", needs: source,
		grade: none("side effect inside `waitFor`", ruleSideEffects), remedy: "Move events out of `waitFor`, which repeats them on each try",
		theme: &waiting, section: AsyncPatterns, impact: 6, minutes: 2,
	}, {
		id: "no-unnecessary-act", class: "async-misuse", holds: "No `act` wraps `render` or `fireEvent`.", needs: source | needsReact,
		grade: none("needless `act`", ruleAct), remedy: "Remove `act` around Testing Library's own calls",
		theme: &waiting, section: AsyncPatterns, impact: 2, minutes: 1,
	}, {
		id: "no-manual-cleanup", class: "convention", holds: "`cleanup` is neither imported nor called.", needs: source,
		grade: none("`cleanup` import", ruleCleanup), remedy: "Remove `cleanup`, which runs by itself where `afterEach` is global",
		theme: &conventions, section: AsyncPatterns, impact: 1, minutes: 0.5,
	}, {
		id: "explicit-assertions", class: "weak-assertion", holds: "No bare `getBy*` stands in for an assertion.", needs: source,
		grade: none("bare query", ruleExplicit), remedy: "Wrap each bare `getBy*` in an `expect`",
		theme: &assertions, section: AsyncPatterns, impact: 2, minutes: 0.3,
	}}
}

func designChecks() []definition {
	return []definition{{
		id: "tests-describe-behaviour", class: "implementation-coupling", holds: "Titles name outcomes, not calls or internal state.", soft: true, needs: needsTests,
		grade: none("title about internals", ruleTitle), remedy: "Retitle tests by the outcome that a user sees, and assert that",
		theme: &behaviour, section: BehaviourOverImplementation, impact: 4, minutes: 5,
	}, {
		id: "no-hard-coded-utility-class-assertions", class: "brittle-assertion", holds: "No test asserts a utility class such as `p-4`; theme tokens are fine.", needs: needsTests,
		grade: none("assertion on a utility class", ruleUtility), remedy: "Assert the role, state or theme token instead of the utility class",
		theme: &styling, section: UtilityClasses, impact: 7, minutes: 4,
	}, {
		id: "snapshots-bounded", class: "snapshot-bloat", holds: "Snapshots are absent, or else small and focused.", needs: needsTests,
		grade: snapshotsBounded, remedy: "Replace large and whole-component snapshots with assertions on what matters",
		theme: &snapshots, section: Snapshots, impact: 8, minutes: 12,
	}, {
		id: "coverage-enforced-in-ci", class: "coverage-gap", holds: "A CI step fails when coverage is under the thresholds.", soft: true, needs: needsRunner | needsRun,
		grade: eachPackage(coverageInCI), remedy: "Run the tests with `--coverage` in CI, so that the thresholds fail the build",
		theme: &coverageFloor, section: CoverageAndEndToEnd, impact: 3, minutes: 15,
	}, {
		id: "critical-path-end-to-end", class: "coverage-gap", holds: "At least one end-to-end spec covers a critical path.", soft: true,
		grade: endToEndSpecs, remedy: "Write one end-to-end spec for the path that must never break",
		theme: &journeys, section: CoverageAndEndToEnd, impact: 5, minutes: 180,
	}, {
		id: "no-flaky-patterns", class: "flaky-pattern", holds: "No test waits a fixed time, depends on order or shares mutable state.", needs: needsTests,
		grade: noFlakyPatterns, remedy: "Wait for conditions instead of time, and reset shared state for each test",
		theme: &flakiness, section: AsyncPatterns, impact: 9, minutes: 6,
	}, {
		id: "mocks-at-boundaries", class: "implementation-coupling", holds: "Packages and the network are mocked, not the component's own modules.", soft: true, needs: needsTests,
		grade: none("mock of the project's own code", ruleMock), remedy: "Use the real modules and children, and mock the network instead",
		theme: &behaviour, section: BehaviourOverImplementation, impact: 8, minutes: 12,
	}, {
		id: "components-have-tests", class: "coverage-gap", holds: "Every component is reached by a test's imports.", soft: true, needs: needsReact | needsRun,
		grade: componentsHaveTests, remedy: "Test the components that no test reaches, the most used first",
		theme: &untested, section: CoverageAndEndToEnd, impact: 8, minutes: 30,
	}}
}
