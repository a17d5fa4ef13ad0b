/** @file Small parts that several views share. */

/**
 * @import { Place } from "./address.js"
 * @import { Foreign, Info, Pair } from "./api.js"
 * @import { Child } from "./dom.js"
 */
import { href } from "./address.js";
import { h } from "./dom.js";
import { inLanguage, languageName } from "./language.js";
import { refusals } from "./refusals.js";

/**
 * What a view is given, and what it makes: the title, a line for screen readers, and the content.
 * @typedef {{place: Place, info: Info, language: string, signal: AbortSignal}} Visit
 * @typedef {{title: string, status: string, content: Child[]}} Screen
 */

/**
 * As in "1 pair" and "1,200 pairs".
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A message, with whatever it has in backticks set as code.
 * @param {string} message
 */
export function prose(message) {
  return message.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
}

/**
 * What stands in place of answers.
 * @param {string} title
 * @param {string} message
 * @param {Child[]} more
 */
export function notice(title, message, ...more) {
  return h("div", { class: "notice" }, h("h2", {}, title), h("p", {}, prose(message)), more);
}

/**
 * A view that has only a notice.
 * @param {string} view
 * @param {string} title
 * @param {string} message
 * @returns {Screen}
 */
export function noticeScreen(view, title, message) {
  return { title: view, status: title, content: [notice(title, message)] };
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} phrase
 * @param {string} language
 */
export function phraseLink(phrase, language) {
  return h("a", { class: "phrase", href: href({ phrase }), ...inLanguage(language) }, phrase);
}

/**
 * @param {string} label
 * @param {string[]} phrases
 * @param {string} language
 */
export function suggestions(label, phrases, language) {
  const links = phrases.map((phrase) => phraseLink(phrase, language));
  return links.length > 0 && h("p", { class: "suggestions" }, h("span", {}, label), links);
}

/** @param {Foreign} pivot */
export function foreign({ language, text }) {
  return h(
    "span",
    { class: "foreign" },
    h("abbr", { title: languageName(language) }, language),
    " ",
    h("span", inLanguage(language), text),
  );
}

/**
 * A bar that is filled to `share`, and its figure.
 * @param {number} share
 * @param {string} figure
 * @param {string} title
 */
export function gauge(share, figure, title) {
  const bar = h("span", { class: "bar" });
  bar.style.setProperty("--share", String(Math.min(share, 1)));
  return h("span", { class: "gauge", title }, bar, figure);
}

/** @param {number} chance */
export function chanceGauge(chance) {
  return gauge(chance, `${Math.round(100 * chance)}%`, "The chance that it is right");
}

/**
 * Most answers are equivalent, and need no tag.
 * @param {string} relation
 */
export function relationTag(relation) {
  return relation !== "equivalent" && h("span", { class: "tag" }, relation);
}

/**
 * Refuses a pair, or takes that back. The row stays in its place, and is struck through.
 * @param {Pair} pair
 * @param {AbortSignal} signal The end of the visit.
 */
export function refuseButton(pair, signal) {
  const button = h("button", { type: "button", click: () => refusals.toggle(pair) });
  const update = () => {
    const isRefused = refusals.has(pair);
    button.className = isRefused ? "quiet refusal undo" : "quiet refusal";
    button.textContent = isRefused ? "Undo" : "Refuse";
    button.ariaLabel = `${isRefused ? "Undo refusing" : "Refuse"} ${pair[1]} for ${pair[0]}`;
  };
  update();
  refusals.addEventListener("change", update, { signal });
  return button;
}

/**
 * A row of a list. A button among its cells shows and hides its evidence, if it has any.
 * @param {{name: Child[], gauge?: Child, refusal?: Child}} cells
 * @param {{label: string, parts: Child[], isOpen?: boolean}} [evidence]
 */
export function row(cells, evidence) {
  const parts = evidence?.parts.filter(Boolean) ?? [];
  const panel = h("div", { class: "evidence", hidden: !evidence?.isOpen }, parts);
  const toggle = h(
    "button",
    {
      type: "button",
      class: "quiet disclose",
      "aria-expanded": String(!panel.hidden),
      click: () => {
        toggle.ariaExpanded = String(!panel.toggleAttribute("hidden"));
      },
    },
    evidence?.label,
  );
  return h(
    "li",
    { class: "row" },
    h("span", { class: "name" }, cells.name),
    cells.gauge,
    h("span", { class: "actions" }, parts.length > 0 && toggle, cells.refusal),
    parts.length > 0 && panel,
  );
}
