// Uses the page in FOLDER by keyboard alone: node check.cjs CHROMIUM FOLDER NAME
const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { chromium } = require("@playwright/test");

const [executablePath, folder, name] = process.argv.slice(2);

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

async function check(page) {
  const problems = [];
  const url = pathToFileURL(`${folder}/page.html`).href;
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  await page.goto(url);
  assert.equal(await page.locator("#injected").count(), 0);
  assert.ok((await page.locator("#heat tbody th").first().textContent()).startsWith(name));

  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const papers = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await page.evaluate(faintText), []);
    papers.push(await paper());
    await page.screenshot({ path: `${folder}/${colorScheme}.png`, fullPage: true });
  }
  assert.notEqual(papers[0], papers[1]);

  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const shown = (selector) => page.locator(`${selector}:not([hidden])`).count();
  await press("Tab", "Enter");
  assert.equal(await paper(), papers[0]);

  await press("Tab", "Tab", "Enter");
  assert.equal(await page.locator("h2:target").textContent(), "Tiers");

  await press("/", ..."LOCK");
  assert.deepEqual([await shown("#heat tbody tr"), await shown("article")], [1, 0]);
  await press("Escape", "Tab", "ArrowDown");
  assert.deepEqual([await shown("#heat tbody tr"), await shown("article[data-level=note]"), await shown("article")], [2, 1, 1]);
  await press("ArrowUp", "Tab", "Space");
  assert.deepEqual([await shown("article[data-level=warning]"), await shown("article")], [0, 1]);

  await press("Tab", "Tab", "Tab", "Tab", "ArrowRight", "ArrowRight");
  assert.match(await page.locator("#cell").textContent(), /: failed in run C/);
  await press("ArrowDown", "End");
  assert.match(await page.locator("#cell").textContent(), /^lock > turns .*: passed in run L/);
  await press("Tab", "Enter");
  assert.equal(await page.locator("details[open] tbody tr").count(), 12);

  await page.setViewportSize({ width: 380, height: 800 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "a phone must scroll sideways");
  assert.deepEqual(problems, []);
}

(async () => {
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
  try {
    await check(await browser.newPage({ viewport: { width: 1200, height: 1500 } }));
  } finally {
    await browser.close();
  }
})();
