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

function offerFilters() {
  const items = all("[data-item]").map((element) => ({ element, text: element.textContent.toLowerCase() }));
  const form = byId("filters");
  form.hidden = items.length === 0;
  form.addEventListener("submit", (/** @type {Event} */ event) => event.preventDefault());
  form.addEventListener("input", () => {
    /** @type {string[]} */
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const levels = all("[name=level]:checked").map((box) => box.value);
    const rule = byId("rule")?.value;
    for (const { element, text } of items) {
      const data = element.dataset;
      const chosen = !data.level || (levels.includes(data.level) && (!rule || data.rule === rule));
      element.hidden = !chosen || !words.every((word) => text.includes(word));
    }
    const shown = items.filter((item) => !item.element.hidden).length;
    byId("shown").value = shown < items.length ? `${shown} of ${items.length} shown` : "";
    enterHeatMapAt(document.querySelector("#heat tr:not([hidden]) .c"));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && document.activeElement !== byId("search") && !event.ctrlKey && !event.metaKey) {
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
