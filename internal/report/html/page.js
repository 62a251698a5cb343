// @ts-check
"use strict";

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);

/** @param {string} selector @param {ParentNode} [parent] @returns {any[]} */
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];

function offerTheme() {
  byId("theme").hidden = false;
  byId("theme").addEventListener("click", () => {
    const root = document.documentElement.dataset;
    const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.theme = dark ? "light" : "dark";
  });
}

function offerSections() {
  const headings = all("h2");
  for (const [index, heading] of headings.length > 1 ? headings.entries() : []) {
    heading.id = `section-${index + 1}`;
    byId("sections").append(Object.assign(document.createElement("a"), { href: `#${heading.id}`, textContent: heading.textContent }));
  }
}

function offerCopies() {
  for (const button of all(".command button")) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      const code = button.previousElementSibling;
      getSelection()?.selectAllChildren(code);
      // A page that is served over plain HTTP has no clipboard.
      const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
      button.textContent = copied ? "Copied" : "Selected";
    });
    button.addEventListener("blur", () => (button.textContent = "Copy"));
  }
}

/** Opens the rule's page that the address names. */
function showTarget() {
  const target = byId(decodeURIComponent(location.hash.slice(1)));
  if (target?.tagName === "DETAILS") target.open = true;
}

const items = all("main > section:not(#rules) [data-item]:not(article *)").map((element) => ({ element, text: element.textContent.toLowerCase() }));
const findings = items.filter(({ element }) => element.dataset.level);
const files = new Set(findings.map(({ element }) => element.dataset.file));

/** Hides what does not match, and returns the first thing that does. @returns {Element | undefined} */
function applyFilters() {
  /** @type {string} */
  const search = byId("search").value.trim();
  const words = search.toLowerCase().split(/\s+/);
  const levels = all("[name=level]:checked").map((box) => box.value);
  const rule = byId("rule")?.value;
  const onlyFindings = Boolean(rule) || levels.length < all("[name=level]").length;
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { element, text } of items) {
    const data = element.dataset;
    const matches = data.level && files.has(search) ? data.file === search : words.every((word) => text.includes(word));
    const counted = matches && levels.includes(data.level);
    if (counted) counts.set(data.rule, (counts.get(data.rule) ?? 0) + 1);
    element.hidden = data.level ? !counted || (Boolean(rule) && data.rule !== rule) : !matches || onlyFindings;
  }
  for (const option of all("#rule option:not([value=''])")) option.textContent = `${option.value} (${counts.get(option.value) ?? 0})`;

  const active = onlyFindings || search !== "";
  const shown = findings.filter(({ element }) => !element.hidden);
  const first = (shown[0] ?? items.find(({ element }) => !element.hidden))?.element;
  let reached = false; // what stands before the first result would push it off the screen
  for (const section of all("main section:not(#rules)")) {
    reached ||= section.contains(first ?? null);
    section.hidden = active && !(reached && section.querySelector("[data-item]:not([hidden], article *)"));
  }
  for (const link of all("#sections a")) link.hidden = byId(link.hash.slice(1)).parentElement.hidden;
  const count = findings.length > 0 ? `${shown.length} of ${findings.length} finding${findings.length > 1 ? "s" : ""}` : first ? "" : "Nothing matches";
  byId("shown").value = active ? count : "";
  byId("clear").hidden = !active;
  enterHeatMapAt(document.querySelector("#heat tr:not([hidden]) .c"));
  return first;
}

function showResults() {
  const top = applyFilters()?.getBoundingClientRect().top ?? -1;
  if (top < byId("filters").getBoundingClientRect().bottom || top > innerHeight / 2) {
    scrollTo(0, scrollY + all("main")[0].getBoundingClientRect().top);
  }
}

/** @param {{ rule?: string, file?: string }} wanted */
function setFilters({ rule = "", file = "" }) {
  byId("filters").reset();
  byId("search").value = file;
  if (rule) byId("rule").value = rule;
}

function offerFilters() {
  const form = byId("filters");
  form.hidden = items.length === 0;
  form.addEventListener("submit", (/** @type {Event} */ event) => event.preventDefault());
  form.addEventListener("input", showResults);
  byId("clear").addEventListener("click", () => {
    setFilters({});
    form.dispatchEvent(new Event("input"));
    byId("search").focus();
  });
  // A link that filters is a step in the history, so that Back returns to where it was clicked.
  for (const link of all("a[data-rule]")) {
    link.addEventListener("click", (/** @type {Event} */ event) => {
      event.preventDefault();
      history.replaceState({ rule: byId("rule")?.value, file: byId("search").value }, "");
      history.pushState({ ...link.dataset }, "", "#filters");
      setFilters(link.dataset);
      showResults();
    });
  }
  form.addEventListener("input", () => history.state && history.replaceState(null, ""));
  addEventListener("popstate", ({ state }) => {
    if (state) setFilters(state);
    applyFilters();
  });
  // On Back the browser fills in the form again, without an event, and as late as after "pageshow".
  addEventListener("pageshow", () => setTimeout(applyFilters));
  applyFilters();
  new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${form.offsetHeight}px`)).observe(form);
  document.addEventListener("keydown", (/** @type {any} */ event) => {
    if (event.key === "/" && !event.target.matches("select, #search") && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      byId("search").focus();
    }
  });
}

/** Makes one cell the heat map's only tab stop. @param {Element | null} cell */
function enterHeatMapAt(cell) {
  document.querySelector("#heat [tabindex]")?.removeAttribute("tabindex");
  cell?.setAttribute("tabindex", "0");
}

function offerHeatMapKeys() {
  const table = byId("heat");
  if (!table) return;
  enterHeatMapAt(table.querySelector(".c"));
  const describe = (/** @type {any} */ event) => {
    const cell = event.target.closest(".c");
    if (!cell) return;
    const run = table.rows[0].cells[cell.cellIndex].title;
    byId("cell").textContent = `${cell.parentElement.cells[0].textContent}: ${cell.getAttribute("aria-label")} in ${run}`;
  };
  table.addEventListener("focusin", describe);
  table.addEventListener("mouseover", describe);
  table.addEventListener("keydown", (/** @type {any} */ event) => {
    const row = event.target.parentElement;
    const rows = all("tbody tr:not([hidden])", table);
    const cells = all(".c", row);
    const across = (/** @type {number} */ step) => cells[cells.indexOf(event.target) + step];
    const down = (/** @type {number} */ step) => rows[rows.indexOf(row) + step]?.cells[event.target.cellIndex];
    /** @type {Record<string, HTMLElement | undefined>} */
    const moves = { ArrowLeft: across(-1), ArrowRight: across(1), ArrowUp: down(-1), ArrowDown: down(1), Home: cells[0], End: cells.at(-1) };
    const next = moves[event.key];
    if (!next) return;
    event.preventDefault();
    enterHeatMapAt(next);
    next.focus();
  });
}

offerTheme();
offerSections();
offerFilters();
offerHeatMapKeys();
offerCopies();
showTarget();
addEventListener("hashchange", showTarget);
