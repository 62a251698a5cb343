// Uses the reports that shop.txtar wrote to FOLDER: node check.cjs FOLDER
const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { chromium, expect: quickly } = require("@playwright/test");

const expect = quickly.configure({ timeout: 30_000 });
const address = (command) => pathToFileURL(`${process.argv[2]}/${command}.html`).href;
const [desktop, phone] = [{ width: 1200, height: 800 }, { width: 390, height: 800 }];
const commands = ["run", "lint", "audit", "flaky"];
const findings = (page) => page.locator("article[data-level]:visible");
const row = (page, text) => page.locator("#heat tbody tr", { hasText: text });

async function open(page, command, viewport = desktop) {
  await page.setViewportSize(viewport);
  await page.goto("about:blank");
  await page.goto(address(command));
}

// Its first line is on the screen, and nothing lies over it.
async function expectInSight(locator) {
  const inSight = (element) => {
    const { left, top } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 8, top + 8));
  };
  await expect.poll(() => locator.evaluate(inSight)).toBe(true);
}

// Runs in the page, and returns the text whose contrast is below that of WCAG AA.
function faintText() {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((c) => (c / 255 <= 0.04045 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
  };
  return [...document.querySelectorAll("body :not(script)")]
    .filter((element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()))
    .filter((element) => {
      const [dark, light] = [getComputedStyle(element).color, background(element)].map(luminance).sort((a, b) => a - b);
      return (light + 0.05) / (dark + 0.05) < 4.5;
    })
    .map((element) => element.outerHTML);
}

const checks = {
  async "each page names its project, commit and date, and is legible in both themes"(page) {
    for (const command of commands) {
      await open(page, command);
      await expect(page.locator("#origin")).toHaveText(new RegExp(`^testvet ${command} shop, commit [0-9a-f]{7}, \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d UTC$`));
      await expect(page.locator("#injected")).toHaveCount(0);
      for (const colorScheme of ["dark", "light"]) {
        await page.emulateMedia({ colorScheme });
        assert.deepEqual(await page.evaluate(faintText), []);
      }
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${command}.png` });
    }
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await page.getByRole("button", { name: "Switch theme" }).click();
    assert.notEqual(await paper(), light);
  },

  async "a run starts with the failure that blocks most"(page) {
    for (const viewport of [desktop, phone]) {
      await open(page, "run", viewport);
      await expect(findings(page).first()).toContainText("the drawer is jammed");
      await expectInSight(findings(page).first());
    }
  },

  async "a failure has its reason, its output and a command to copy"(page) {
    await open(page, "run");
    const failure = findings(page).filter({ has: page.getByRole("heading", { name: '<b id="injected">' }) });
    await expect(failure.locator("dt", { hasText: "why" })).toBeVisible();
    await expect(failure.locator(".listing").first()).toContainText('"total": 4');
    await failure.getByRole("button", { name: "Copy" }).click();
    await expect(failure.getByRole("button")).toHaveText("Copied");
    await page.locator("#search").focus();
    await page.keyboard.press("ControlOrMeta+V");
    await expect(page.locator("#search")).toHaveValue(/vitest run .*src\/cart\.test\.ts .*adds/);
  },

  async "the heat map shows skipped tests and files that failed to build"(page) {
    await open(page, "run");
    await expect(row(page, "rounds").locator(".word").first()).toHaveText("skipped");
    await expect(row(page, "rounds")).not.toContainText("0/0");
    await expect(row(page, "Basket.test.tsx").getByLabel("failed")).toBeVisible();
  },

  async "the heat map and the trend work by keyboard"(page) {
    await open(page, "flaky");
    await page.keyboard.type("/lock.test");
    await page.locator("#heat [tabindex]").focus();
    for (const key of ["End", "ArrowLeft"]) await page.keyboard.press(key);
    await expect(page.locator("#cell")).toHaveText(/^turns .*: failed in run 3/);
    await page.keyboard.press("ArrowDown");
    await expect(page.locator("#cell")).toHaveText(/^holds .*: passed in run 3/);
    await page.getByRole("button", { name: "Show all" }).press("Enter");
    await page.getByText("The figures").press("Enter");
    await expect(page.locator("details[open] tbody tr").first()).toContainText("50.00%");
  },

  async "a rule's name leads to its page"(page) {
    await open(page, "lint");
    await findings(page).getByRole("link", { name: "flaky/fixed-wait" }).first().click();
    await expectInSight(page.locator("details:target"));
    await expect(page.locator("details:target pre").first()).toBeVisible();
    await expect(page.locator("details:target")).not.toContainText("```");
  },

  async "the summaries by rule and by file lead to their findings, and Back returns"(page) {
    await open(page, "lint");
    const all = await findings(page).count();
    await page.locator("tr", { hasText: "flaky/fixed-wait" }).getByRole("link", { name: "2", exact: true }).click();
    await expect(findings(page)).toHaveText([/flaky\/fixed-wait/, /flaky\/fixed-wait/]);
    await page.goBack();
    await expect(findings(page)).toHaveCount(all);
    await page.getByRole("link", { name: "src/cart.test.ts" }).click();
    await expect(page.locator("article:visible:not([data-file='src/cart.test.ts'])")).toHaveCount(0);
    await expectInSight(findings(page).first());
  },

  async "a recommendation leads to its files, where each test id is listed once"(page) {
    await open(page, "audit");
    await expect(findings(page).filter({ has: page.locator("mark", { hasText: "getByTestId" }) })).toHaveCount(2);
    await page.locator("article", { hasText: "Replace test ids" }).getByRole("link", { name: /Basket\.test\.tsx \(2\)/ }).first().click();
    await expect(findings(page).locator("mark")).toHaveText([/getByTestId/, /getByTestId/]);
    await expectInSight(findings(page).first());
  },

  async "the count is of findings alone, and results come into sight"(page) {
    for (const viewport of [desktop, phone]) {
      await open(page, "audit", viewport);
      const all = await findings(page).count();
      await page.locator("h2").last().scrollIntoViewIfNeeded();
      await page.keyboard.type("/500ms");
      await expect(page.locator("#shown")).toHaveText(`1 of ${all} findings`);
      await expectInSight(findings(page));
      await expectInSight(page.locator("#search"));
    }
  },

  async "filters apply again after Back"(page) {
    await open(page, "lint");
    await page.locator("#search").pressSequentially("Basket");
    await page.locator("#rule").selectOption("flaky/fixed-wait");
    await page.goto(address("run"));
    await page.goBack();
    await expect(page.locator("#search")).toHaveValue("Basket");
    await expect(findings(page)).toHaveText([/500ms/]);
  },

  async "the rule menu keeps the focus, and counts what the level boxes leave"(page) {
    await open(page, "lint");
    await page.locator("#rule").focus();
    await page.keyboard.type("flaky/f");
    await expect(page.locator("#rule")).toBeFocused();
    const option = page.locator("option[value='flaky/fixed-wait']");
    await expect(option).toHaveText("flaky/fixed-wait (2)");
    await page.getByLabel(/warning/).uncheck();
    await expect(option).toHaveText("flaky/fixed-wait (0)");
  },

  async "a phone shows each cell, and no linked heading is covered"(page) {
    for (const command of commands) {
      await open(page, command, phone);
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${command}-phone.png` });
      const outside = (cells) => cells.filter((cell) => cell.getBoundingClientRect().right > innerWidth).map((cell) => cell.outerHTML);
      assert.deepEqual(await page.locator("body, td, th, article, dd").evaluateAll(outside), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${command} scrolls sideways`);
    }
    for (const width of [390, 720, 1200]) {
      await open(page, "audit", { width, height: 800 });
      await page.locator("#sections").getByRole("link", { name: "Checks" }).click();
      await expectInSight(page.locator("h2:target"));
    }
  },
};

(async () => {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-background-networking", "--disable-component-update"] });
  try {
    const page = await browser.newPage();
    const problems = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => commands.map(address).includes(request.url()) || problems.push(request.url()));
    for (const [name, check] of Object.entries(checks)) {
      await check(page).catch((error) => problems.push(`${name}: ${error.stack}`));
    }
    assert.ok(problems.length === 0, problems.join("\n\n"));
  } finally {
    await browser.close();
  }
})();
