package classify

import (
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/locate"
)

// A comment such as `// ~name` gives a line a name by which the cases below put it in a stack.
const project = `
-- package.json --
{ "devDependencies": { "@shop/dates": "1", "money": "1" } }
-- node_modules/money/package.json --
{}
-- src/account.ts --
export const login = () => token.value // ~app
-- e2e/fixtures.ts --
import { test as base } from '@playwright/test'
export const test = base.extend({
  basket: async ({ page }, use) => {
    await page.getByText('Fill').click() // ~fixture
    await use(page)
    await expect(page.getByText("Error")).toBeHidden() // ~afterUse
  },
})
-- e2e/pages.ts --
export class LoginPage {
  async submit() {
    await this.page.getByRole('button').click() // ~pageObject
  }
}
export class Shell {
  async openRefunds() {
    await this.page.getByText('Refunds').click() // ~opensPage
  }
}
export async function enter(page) {
  await page.getByLabel('Password').fill('b')
  await page.getByText('Go').click() // ~typesPassword
}
export async function join(page) {
  await page.getByLabel('Confirm password').fill('b')
  await page.getByText('Go').click() // ~registers
}
export async function bearer(request) {
  const answer = await request.post('/oauth/token')
  expect(answer.ok()).toBe(true) // ~asksForToken
}
-- e2e/billing.spec.ts --
import { expect, test } from '@playwright/test'
import { LoginPage } from './pages'

test('shows invoices', async ({ page }) => {
  await page.goto('/signin')
  await page.getByLabel('Email').fill('a') // ~form
  await page.getByLabel('Password').fill('b')
  await page.getByRole('button').click()
  await expect(page).toHaveURL('/home') // ~arrival
  await page.getByText('Invoices').click() // ~afterLogin
  await expect(page.getByText('Total')).toBeVisible() // ~check
})

test('shows plans', async ({ page }) => {
  await new LoginPage(page).submit() // ~usesPageObject
  await expect(page.getByText('Plans')).toBeVisible()
})

test('rejects a wrong password', async ({ page }) => {
  await new LoginPage(page).submit() // ~aboutLogin
  await expect(page.getByText('Wrong')).toBeVisible()
})

async function asClerk(page) {
  await page.goto('/login')
  await page.getByText('Continue').click() // ~unnamedLogin
}

test('shows receipts', async ({ page }) => {
  await asClerk(page) // ~callsUnnamedLogin
  await expect(page.getByText('Receipts')).toBeVisible()
})

test('shows limits', async ({ page }) => {
  await new Shell(page).openRefunds() // ~callsHelper
  await expect(page.getByText('Limits')).toBeVisible()
})

test('shows fees', async ({ page }) => {
  await test.step('Given an open account', async () => {
    await page.getByText('Open').click() // ~inStep
  })
  await expect(page.getByText('Fees')).toBeVisible()
})

test('opens the refunds', async ({ page }) => {
  await new Shell(page).openRefunds() // ~aboutPage
  await expect(page.getByText('Limits')).toBeVisible()
})

test('saves the address', async ({ page }) => {
  const answer = await page.goto('/home')
  expect(answer.status()).toBe(200) // ~answer
  await page.getByRole('link', { name: 'Profile' }).click() // ~link
  await page.getByText('Save').click() // ~saves
  await page.getByRole('link', { name: 'Receipt' }).click() // ~linkAfter
  await expect(page.getByText('Saved')).toBeVisible()
})

test('has a link to the profile', async ({ page }) => {
  await page.getByRole('link', { name: 'Profile' }).click() // ~aboutLink
  await expect(page.getByText('Name')).toBeVisible()
})

test('lets five through before it throttles', async ({ request }) => {
  expect((await request.get('/')).status()).toBe(200) // ~aboutLimit
})

test('opens', async ({ page }) => {
  await page.goto('/billing') // ~goto
  await page.goto(process.env.BANK_URL) // ~gotoVariable
  await expect(page.getByText('Log in')).toBeHidden() // ~loginText
})

test.describe('refunds', () => {
  test.beforeEach(async ({ page }) => {
    await expect(page.locator('#refund-button')).toBeVisible() // ~markedHook
    await page.locator('#other').click() // ~hook
  })
  test.afterEach(async ({ page }) => {
    await page.close() // ~after
  })

  /**
   * @story PAY-4
   * @prerequisites
   * - Basket: holds an item, shown by .basket-count
   * @feature-assertions
   * - the #refund-button appears
   */
  test('refunds an item', async ({ page }) => {
    await expect(page.locator('.basket-count')).toHaveText('1') // ~markedStep
    await expect(page.locator('.basket-count-old')).toBeHidden() // ~lookalike
  })
})
-- src/account.test.ts --
import { expect, it, vi } from 'vitest'
import { login } from './account'

it('retries', async () => {
  await vi.fn().mockRejectedValue(new Error('ECONNREFUSED'))() // ~mocked
  expect(lgoin()).toBe(1) // ~typo
  expect(login()).toBe(1) // ~callsApp
})
-- test/support.js --
exports.seedShelf = async () => stock.add() // ~seeds
-- src/stock.js --
exports.add = () => {
  throw new Error('SHELF_ID is required') // ~validates
}
exports.region = () => { if (!process.env.SHELF_ID) throw new Error('SHELF_ID is required') } // ~needsVariable
exports.bucket = () => process.env.BUCKET.trim() // ~readsVariable
exports.mailer = () => {
  const { MAILER } = process.env
  if (!MAILER)
    throw new Error('no way to send') // ~guardsVariable
}
exports.check = (shelf) => {
  if (!shelf && process.env.NODE_ENV !== 'production') throw new Error('no shelf') // ~invariant
}
exports.restock = async () => {
  throw new Error('closed') // ~rejects
}
-- test/stock.test.js --
const stock = require('../src/stock')
function reset() {
  stock.add() // ~namedHook
}
describe('stock', () => {
  beforeEach(reset)
  beforeEach(() => stock.restock())
  beforeAll(fill) // ~hookByName
  it('restocks', async () => {
    await stock.restock() // ~markedCaller
  })
  it('has a client', () => {
    stock.add({ key: process.env.STOCK_KEY }) // ~givesVariable
  })
  it('has a bucket', () => {
    expect(process.env.BUCKET).toBeDefined() // ~markedVariable
  })
  it('counts', async () => {
    await seedShelf() // ~callsSeed
    const answer = await post('/login')
    expect(answer.status).toBe(200) // ~loginStatus
    stock.cuont() // ~noSuchExport
    answer.rows.map(String) // ~wrongResult
    const down = new Error('connect ECONNREFUSED')
    await stock.retry(down) // ~usesFake
    expect(stock.count()).toBe(1)
  })
  it('has a default shelf', () => {
    delete process.env.SHELF_ID
    expect(stock.region()).toBe('a') // ~removesVariable
  })
  it('has a zone', () => {
    const zone = process.env.ZONE
    expect(zone).toBe('eu') // ~comparesVariable
    expect(stock.in(process.env.ZONE)).toBeDefined() // ~passesVariable
  })
  it('needs Docker', () => {
    if (!running()) throw new Error('Cannot connect to the Docker daemon') // ~guard
  })
})
-- stock/stock_test.go --
package stock

import "testing"

func setupShelf(t *testing.T) {
	t.Fatal("full") // ~goHelper
}

var errDown = errors.New("bind: address already in use")

func TestCount(t *testing.T) {
	newLedger(t) // ~goBuilds
	dbtest.NewPool(t) // ~goBuildsElsewhere
	clock := frozenClock(t) // ~goYields
	depot.seedShelves() // ~goMethod
	checkEmpty(t) // ~goChecks
	mustCount(t) // ~goBuildsSubject
	setupShelf(t) // ~goCallsHelper
	if _, err := Login("ann"); err != nil {
		t.Fatal(err) // ~goLogin
	}
	if err := Add(); err != nil {
		t.Fatal(err) // ~goFeature
	}
	if Count() != 1 {
		t.Error("wrong")
	}
}

func TestMove(t *testing.T) {
	db := openDB(t) // ~goBeforeSubtests
	t.Run("far", func(t *testing.T) { t.Error(db) })
}
-- tests/StockTest.php --
<?php
final class StockTest extends PHPUnit\Framework\TestCase
{
    public function testCounts(): void
    {
        $rows = file_get_contents('data/rows.csv'); // ~php
        $key = getenv('SHELF_KEY') ?: throw new Exception('no key'); // ~phpVariable
        $this->assertSame('"before each" hook', Stock::count($rows)); // ~quotesHook
    }

    public function testOrders(): void
    {
        $this->asClerk(); // ~phpActs
        $this->assertSame(1, Stock::order());
    }

    private function asClerk(): void
    {
        $this->desk->login('clerk'); // ~phpLogsIn
    }
}
`

func classified(index *locate.Index, message string, phase results.Phase, lines ...string) *Classification {
	failure := results.Failure{Message: message, Stack: []results.Frame{{File: "node_modules/lib/index.js", Line: 1}}}
	files := []string{"src/account.ts", "e2e/fixtures.ts", "e2e/pages.ts", "e2e/billing.spec.ts", "src/account.test.ts",
		"test/support.js", "src/stock.js", "test/stock.test.js", "stock/stock_test.go", "tests/StockTest.php"}
	for _, name := range lines {
		for _, file := range files {
			if at := slices.IndexFunc(strings.Split(index.Source(file).Text, "\n"), func(line string) bool { return strings.HasSuffix(line, "~"+name) }); at >= 0 {
				failure.Stack = append(failure.Stack, results.Frame{File: file, Line: at + 1})
			}
		}
	}
	// The last line lies in the test; the others of the stack are where it failed.
	own := failure.Stack[len(failure.Stack)-1]
	if strings.HasPrefix(lines[len(lines)-1], "marked") && len(lines) > 1 {
		failure.Stack = failure.Stack[:len(failure.Stack)-1] // a hook or fixture is not called from the test
	}
	c := Case{Failure: failure, Phase: phase, File: own.File, Sources: index}
	if phase != results.Load {
		_, c.Declaration = index.Test(testid.ID{File: own.File, Name: "?"}, own.Line)
		c.Name = c.Declaration.FullName()
	}
	return Classify(c)
}

func TestClassify(t *testing.T) {
	const timeout, failed = "TimeoutError: locator.click: Timeout 5ms exceeded.", "Error: expect(locator).toBeVisible() failed"
	index := locate.New(testenv.Project(t, project))
	for _, test := range []struct {
		message, lines string
		want           Type
		component      string
	}{
		{timeout, "form", Prerequisite, "auth-login"},
		{failed, "arrival", Prerequisite, "auth-login"},
		{timeout, "afterLogin", Feature, "billing"},
		{failed, "check", Feature, "billing"},
		{timeout, "pageObject usesPageObject", Prerequisite, "auth-login"},
		{timeout, "pageObject aboutLogin", Feature, "billing"},
		{"page.goto: net::ERR_TOO_MANY_REDIRECTS", "goto", Prerequisite, "navigation /billing"},
		{"page.goto: net::ERR_CONNECTION_REFUSED", "goto", BadEnvironment, "service"},
		{"page.goto: url: expected string, got undefined", "gotoVariable", BadEnvironment, "BANK_URL"},
		{"page.goto: net::ERR_HTTP_RESPONSE_CODE_FAILURE", "goto", Prerequisite, "navigation /billing"},
		{"Error: expect(received).toBe(expected)\nExpected: 200\nReceived: 404", "answer", Prerequisite, "navigation /home"},
		{"Error: expect(received).toBe(expected)\nExpected: 200\nReceived: 503", "answer", BadEnvironment, "busy service"},
		{"Error: expect(received).toBe(expected)\nExpected: 200\nReceived: 429", "aboutLimit", Feature, "billing"},
		{timeout + "\nCall log:\n - waiting for getByRole('link')", "link", Prerequisite, "navigation getByRole('link')"},
		{timeout + "\nCall log:\n - waiting for getByText('Save')", "saves", Feature, "billing"},
		{timeout + "\nCall log:\n - waiting for getByRole('link')", "linkAfter", Feature, "billing"},
		{timeout + "\nCall log:\n - waiting for getByRole('link')", "aboutLink", Feature, "billing"},
		{failed, "loginText", Feature, "billing"},
		{failed, "markedStep", Prerequisite, "basket"},
		{failed, "markedHook markedStep", Feature, "refunds"},
		{timeout, "hook markedStep", Prerequisite, "setup billing: refunds"},
		{timeout, "after markedStep", Feature, "refunds"},
		{timeout, "fixture markedStep", Prerequisite, "setup fixture basket"},
		{"Error: ECONNREFUSED", "mocked", Feature, "account"},
		{"ReferenceError: lgoin is not defined", "typo", TestInvalid, "account"},
		{"ReferenceError: token is not defined", "app callsApp", Feature, "src/account.ts"},
		{"TypeError: login.mockReturnValue is not a function", "callsApp", TestInvalid, "account"},
		{"Error: full", "validates seeds callsSeed", Prerequisite, "setup seedShelf"},
		{"Error: full", "validates namedHook markedVariable", Prerequisite, "setup stock: stock"},
		{"Error: SHELF_ID is required", "validates usesFake", Feature, "src/stock.js"},
		{"Error: SHELF_ID is required", "needsVariable usesFake", BadEnvironment, "SHELF_ID"},
		{"Error: expect(received).toBeDefined()", "markedVariable", BadEnvironment, "BUCKET"},
		{"Error: expect(received).toBe(expected)", "loginStatus", Prerequisite, "auth-login"},
		{"TypeError: stock.cuont is not a function", "noSuchExport", TestInvalid, "stock"},
		{"TypeError: answer.rows.map is not a function", "wrongResult", Feature, "stock"},
		{"Error: connect ECONNREFUSED", "usesFake", Feature, "stock"},
		{"Error: connect ECONNREFUSED 127.0.0.1:5432", "usesFake", BadEnvironment, "service"},
		{"Error: Cannot connect to the Docker daemon", "guard", BadEnvironment, "service"},
		{"TypeError: Cannot read properties of undefined (reading 'trim')", "readsVariable usesFake", BadEnvironment, "BUCKET"},
		{"Error: no way to send", "guardsVariable usesFake", BadEnvironment, "MAILER"},
		{"Error: no shelf", "invariant usesFake", Feature, "src/stock.js"},
		{"Error: SHELF_ID is required", "needsVariable removesVariable", Feature, "src/stock.js"},
		{"AssertionError: expected undefined to be 'eu'", "comparesVariable", BadEnvironment, "ZONE"},
		{"AssertionError: expected undefined to be defined", "passesVariable", Feature, "stock"},
		{timeout, "unnamedLogin callsUnnamedLogin", Prerequisite, "auth-login"},
		{"TypeError: page.getByText(...).clik is not a function", "afterLogin", TestInvalid, "billing"},
		{"full", "goBuilds", Prerequisite, "setup newLedger"},
		{"full", "goBuildsSubject", Feature, "stock"},
		{"bind: address already in use", "goFeature", Feature, "stock"},
		{"full", "goCallsHelper", Prerequisite, "setup setupShelf"},
		{"full", "goHelper goCallsHelper", Prerequisite, "setup setupShelf"},
		{"denied", "goLogin", Prerequisite, "auth-login"},
		{"denied", "goFeature", Feature, "stock"},
		{"setup failed: denied", "goFeature", Prerequisite, "setup stock/stock_test.go"},
		{"file_get_contents(data/rows.csv): Failed to open stream: No such file or directory", "php", TestInvalid, "StockTest"},
		{"Too few arguments to function Stock::count(), 0 passed in tests/StockTest.php on line 7", "php", TestInvalid, "StockTest"},
		{"Exception: no key", "phpVariable", BadEnvironment, "SHELF_KEY"},
		{`Failed asserting that 1 is identical to '"before each" hook'.`, "quotesHook", Feature, "StockTest"},
		{"Exception: denied", "phpLogsIn phpActs", Prerequisite, "auth-login"},
		{"Error: Call to private method Stock::order() from scope StockTest", "phpActs", TestInvalid, "StockTest"},
		{timeout, "typesPassword callsHelper", Prerequisite, "auth-login"},
		{failed, "asksForToken callsHelper", Prerequisite, "auth-login"},
		{timeout, "afterUse markedStep", Feature, "refunds"},
		{timeout, "inStep", Prerequisite, "Given an open account"},
		{timeout, "registers callsHelper", Feature, "billing"},
		{timeout + "\nwaiting for getByText('Refunds')", "opensPage callsHelper", Prerequisite, "navigation openRefunds"},
		{timeout + "\nwaiting for getByText('Refunds')", "opensPage aboutPage", Feature, "billing"},
		{"Error: closed", "rejects markedVariable", Prerequisite, "setup stock: stock"},
		{"Error: closed", "rejects markedCaller", Feature, "src/stock.js"},
		{"Error: Hook timed out in 5ms.", "hookByName markedVariable", Prerequisite, "setup stock: stock"},
		{"Error: no such table: shelves", "rejects markedVariable", Prerequisite, Schema},
		{"Error: no such table: shelves", "rejects markedCaller", BadEnvironment, Schema},
		{"Error: key is required", "validates givesVariable", BadEnvironment, "STOCK_KEY"},
		{"Error: full", "validates givesVariable", Feature, "src/stock.js"},
		{`Error: Tests cannot be nested. Test "a" cannot run`, "usesFake", TestInvalid, "stock"},
		{"full", "goBuildsElsewhere", Prerequisite, "setup NewPool"},
		{"full", "goYields", Prerequisite, "setup frozenClock"},
		{"full", "goMethod", Prerequisite, "setup seedShelves"},
		{"full", "goChecks", Feature, "stock"},
		{"full", "goBeforeSubtests", Prerequisite, "setup openDB"},
		{"seeding the shelf: denied", "goFeature", Prerequisite, "setup stock/stock_test.go"},
		{`Error: Class "Redis" not found`, "php", BadEnvironment, "dependencies"},
	} {
		if got := classified(index, test.message, "", strings.Fields(test.lines)...); got.Type != test.want || got.Component != test.component {
			t.Errorf("%s: got %s of %q (%s), want %s of %q", test.lines, got.Type, got.Component, got.Reason, test.want, test.component)
		}
	}
}

func TestLoadErrorsBlameTheFileThatHasThem(t *testing.T) {
	index := locate.New(testenv.Project(t, project))
	inApp := classified(index, "Cannot find module './token'", results.Load, "app", "typo")
	inTest := classified(index, "Cannot find module './token'", results.Load, "typo")
	if inApp.Type != Feature || inApp.SuggestedFix.Change != "application" || inTest.Type != TestInvalid || inTest.Diagnosis != ImportResolution {
		t.Errorf("got %+v and %+v", inApp, inTest)
	}
}

func TestOnlyAListedPackageThatIsAbsentIsTheEnvironments(t *testing.T) {
	index := locate.New(testenv.Project(t, project))
	for module, want := range map[string]Type{"@shop/dates/utc": BadEnvironment, "money/gone": TestInvalid, "unlisted": TestInvalid} {
		if got := classified(index, "Cannot find module '"+module+"'", results.Load, "typo"); got.Type != want {
			t.Errorf("%s: got %s, want %s", module, got.Type, want)
		}
	}
}

func TestALoadErrorOfTheApplicationIsShownAtItsImport(t *testing.T) {
	failure := results.Failure{Message: "ReferenceError: shelf is not defined", Stack: []results.Frame{{File: "src/account.ts", Line: 1}}}
	got := Classify(Case{Failure: failure, Phase: results.Load, File: "src/account.test.ts", Sources: locate.New(testenv.Project(t, project))})
	if got.Type != Feature || got.Line != 2 {
		t.Errorf("got %s on line %d", got.Type, got.Line)
	}
}

func TestAnExitIsBlamedOnItsCaller(t *testing.T) {
	index := locate.New(testenv.Project(t, project))
	for file, want := range map[string]Type{"src/stock.js": Feature, "test/stock.test.js": TestInvalid} {
		failure := results.Failure{Message: `jest wrote no report: process.exit called with "0"`, Stack: []results.Frame{{File: file, Line: 1}}}
		if got := Classify(Case{Failure: failure, OfRunner: true, File: "package.json", Sources: index}); got.Type != want {
			t.Errorf("%s: got %s, want %s", file, got.Type, want)
		}
	}
}

func TestTagsBelongToTheirOwnTest(t *testing.T) {
	index := locate.New(testenv.Project(t, project))
	if tagged, other := classified(index, "no", "", "lookalike"), classified(index, "no", "", "check"); tagged.Story != "PAY-4" || other.Story != "" {
		t.Errorf("got the stories %q and %q", tagged.Story, other.Story)
	}
}

func TestOneErrorOfTheApplicationIsOneCause(t *testing.T) {
	index := locate.New(testenv.Project(t, project))
	first, second := classified(index, "Error: slow after 12 ms", "", "app", "typo"), classified(index, "Error: slow after 31 ms", "", "app", "check")
	if other := classified(index, "Error: slow after 12 ms", "", "typo"); first.Cause != second.Cause || first.Cause == other.Cause {
		t.Errorf("got the causes %q, %q and %q", first.Cause, second.Cause, other.Cause)
	}
}

func TestTheErrorIsTheLineThatSaysMost(t *testing.T) {
	index := locate.New(testenv.Project(t, project))
	for message, want := range map[string]string{
		"TypeError: fetch failed\nCaused by: Error: connect ECONNREFUSED 127.0.0.1:80":              "connect ECONNREFUSED 127.0.0.1:80",
		"Error: expect(a).toEqual(b) // deep equality\n- Expected - 1\n+ Received + 1\n- 1,\n+ 2,":  "expect(a).toEqual(b) (- 1, + 2)",
		"Error: expect(a).toBeNull()\nReceived: 3":                                                  "expect(a).toBeNull() (Received: 3)",
		"Failed asserting that two strings are equal.\n--- Expected\n+++ Actual\n@@ @@\n-'a'\n+'b'": "Failed asserting that two strings are equal (-'a', +'b')",
		"Not equal:\nexpected: 1\nactual  : 2":                                                      "Not equal (expected: 1, actual : 2)",
		"got:\n3\nwant:\n4":                                                                         "got: 3 want: 4",
	} {
		if got := classified(index, message, "", "typo").Error; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
