/** @file The view of a sentence: click a phrase, and choose among what fits there. */

/**
 * @import { Span, Substitute } from "./api.js"
 * @import { Screen, Visit } from "./widgets.js"
 */
import { href } from "./address.js";
import { ask } from "./api.js";
import { h, replace } from "./dom.js";
import { inLanguage, words } from "./language.js";
import { cut, inBytes } from "./offsets.js";
import { refusals } from "./refusals.js";
import { chanceGauge, count, noticeScreen, relationTag, row } from "./widgets.js";

/** Few enough for the server's time limit, even if the index has no stored lists. */
const SPANS_PER_REQUEST = 100;
const TOP = 5;

/** The phrases that are offered for one word. */
const MAX_PHRASES = 4;

/** A substitute with this score is more likely right than wrong. */
const LIKELY = 0.5;

/** @typedef {Span & {substitutes: Substitute[], best: number}} Slot A phrase, in UTF-16 units. */

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function sentenceView(visit) {
  const { place, info, language } = visit;
  const { sentence } = place;
  if (!info.has_pivots) {
    const why = "It holds finished lists alone. A whole index from `pivot build` can.";
    return noticeScreen("Sentence", "This index can’t weigh a sentence", why);
  }
  if (!sentence?.trim()) {
    const how = "Paste a sentence, click one of its phrases, and choose among what fits there.";
    return noticeScreen("Sentence", "Choose words that fit", how);
  }
  const spans = words(sentence, language);
  const slots = await findSlots(sentence, spans, visit);
  if (slots.length === 0) {
    return noticeScreen(
      "Sentence",
      "Nothing fits here",
      "The index has no substitute for any phrase of this sentence.",
    );
  }
  const status = `${count(slots.length, "phrase")} can be put in other words`;
  return { title: "Sentence", status, content: editor(sentence, spans, slots, language) };
}

/**
 * The runs of words that have substitutes, the most promising first.
 * @param {string} sentence
 * @param {Span[]} spans
 * @param {Visit} visit
 */
async function findSlots(sentence, spans, { info, signal }) {
  const longest = info.manifest.pivoting?.max_phrase_len ?? 1;
  const runs = spans.flatMap(({ start }, at) =>
    spans.slice(at, at + longest).map(({ end }) => ({ start, end })),
  );
  // Shortest first, as "buy a" for "purchase a" adds nothing to "buy" for "purchase".
  runs.sort((a, b) => a.end - a.start - (b.end - b.start));
  const offered = new Set([sentence]);
  const isNew = (/** @type {Substitute} */ substitute) => {
    const result = rewritten(sentence, substitute);
    return !offered.has(result) && offered.add(result);
  };
  /** @type {Slot[]} */
  const slots = [];
  while (runs.length > 0) {
    const some = runs.splice(0, SPANS_PER_REQUEST);
    const spans = some.map((run) => inBytes(sentence, run));
    const asked = { sentence, spans, top: TOP, rejected: refusals.pairs };
    const reply = await ask("substitutes", asked, signal);
    for (const [at, run] of some.entries()) {
      const substitutes = reply.substitutes[at]?.filter(isNew) ?? [];
      if (substitutes[0])
        slots.push({ ...run, substitutes, best: substitutes[0].paraphrase.score });
    }
  }
  return slots.sort((a, b) => b.best - a.best);
}

/**
 * @param {string} sentence
 * @param {Substitute} substitute
 */
function rewritten(sentence, { span, replacement }) {
  const [before, , after] = cut(sentence, span);
  return before + replacement + after;
}

/** @type {(outer: Span, inner: Span) => boolean} */
const covers = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;

/**
 * The sentence, in which each word that is part of a slot is a button, and the room for choices.
 * @param {string} sentence
 * @param {Span[]} spans
 * @param {Slot[]} slots
 * @param {string} language
 */
function editor(sentence, spans, slots, language) {
  const choices = h("div", { class: "choices", "aria-live": "polite" });

  // The words and the gaps between them, so that a whole phrase can be marked.
  const edges = [0, ...spans.flatMap(({ start, end }) => [start, end])];
  const pieces = edges.map((start, at) => {
    const span = { start, end: edges[at + 1] ?? sentence.length };
    const text = sentence.slice(span.start, span.end);
    const own = slots.filter((slot) => covers(slot, span));
    const kind = own[0] && (own[0].best >= LIKELY ? "likely" : "unlikely");
    if (!kind || at % 2 === 0) return { span, element: h("span", { class: kind }, text) };
    // A `button` is a box of its own, which would reorder mixed scripts and break their joins.
    const button = {
      class: kind,
      role: "button",
      tabindex: 0,
      click: () => offer(own),
      keydown: press,
    };
    return { span, element: h("span", button, text) };
  });

  /** @param {Slot} slot */
  function mark(slot) {
    for (const { span, element } of pieces) element.classList.toggle("chosen", covers(slot, span));
  }

  /** @param {Slot[]} offered */
  function offer(offered) {
    const group = (/** @type {Slot} */ slot) =>
      h(
        "section",
        { class: "group", pointerenter: () => mark(slot), focusin: () => mark(slot) },
        h(
          "h2",
          {},
          h("span", { class: "label" }, "Instead of"),
          h(
            "span",
            { class: "foreign", ...inLanguage(language) },
            sentence.slice(slot.start, slot.end),
          ),
        ),
        h(
          "ul",
          {},
          slot.substitutes.map((it) => choice(sentence, it, language)),
        ),
      );
    replace(choices, ...offered.slice(0, MAX_PHRASES).map(group));
    if (offered[0]) mark(offered[0]);
  }

  const legend = "Click an underlined word. A solid line marks a substitute that is likely right.";
  return [
    h(
      "p",
      { class: "sentence", ...inLanguage(language) },
      pieces.map((piece) => piece.element),
    ),
    h("p", { class: "hint" }, legend, " The back button undoes a choice."),
    choices,
  ];
}

/**
 * A link to the sentence as it would be with `substitute`.
 * @param {string} sentence
 * @param {Substitute} substitute
 * @param {string} language
 */
function choice(sentence, substitute, language) {
  const { paraphrase, replacement } = substitute;
  const address = href({ view: "sentence", sentence: rewritten(sentence, substitute) });
  const link = h("a", { class: "phrase", href: address, ...inLanguage(language) }, replacement);
  return row({
    name: [link, relationTag(paraphrase.relation)],
    gauge: chanceGauge(paraphrase.score),
  });
}

/** @param {Event} event */
function press(event) {
  if (!(event instanceof KeyboardEvent && ["Enter", " "].includes(event.key))) return;
  event.preventDefault();
  if (event.target instanceof HTMLElement) event.target.click();
}
