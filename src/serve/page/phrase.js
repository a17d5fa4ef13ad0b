/** @file The view of one phrase: its answers by sense, their flow and their examples. */

/**
 * @import { Paraphrase } from "./api.js"
 * @import { Screen, Visit } from "./widgets.js"
 */
import { href } from "./address.js";
import { ask } from "./api.js";
import { h } from "./dom.js";
import { exampleList } from "./examples.js";
import { flow, hueOf } from "./flow.js";
import { refusals } from "./refusals.js";
import {
  chanceGauge,
  count,
  foreign,
  gauge,
  notice,
  phraseLink,
  prose,
  refuseButton,
  relationTag,
  row,
  suggestions,
} from "./widgets.js";

const TOP = 10;
const TOP_WITH_WEAK = 30;
const EXAMPLES = 2;

/** The best answer of so many senses shows its examples unasked. */
const OPEN_SENSES = 2;

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function phraseView(visit) {
  const { place, info, language, signal } = visit;
  const { phrase, via, all } = place;
  if (!phrase?.trim()) return welcome(visit);

  const asked = { phrase, via, all, top: all ? TOP_WITH_WEAK : TOP, rejected: refusals.pairs };
  const [senses, examples] = [info.has_pivots, info.has_examples ? EXAMPLES : 0];
  const explain = !info.manifest.packing;
  const { paraphrases } = await ask("query", { ...asked, explain, senses, examples }, signal);
  const isEmpty = paraphrases.length === 0;
  const bySense = [...Map.groupBy(paraphrases, (it) => it.sense?.number).values()];
  const content = [
    via && hint(`Only through ${via}.`, "Use all translations", href({ phrase, all })),
    isEmpty
      ? await nothingFound(asked, visit)
      : info.has_pivots && flow(phrase, paraphrases, language),
    ...bySense.map((group) => sense(phrase, group, bySense.length, visit)),
    ...hints(phrase, isEmpty, visit),
  ];
  return { title: phrase, status: `${count(paraphrases.length, "answer")} for ${phrase}`, content };
}

/** @param {Visit} visit */
async function welcome({ info, language, signal }) {
  const { phrases } = await ask("complete", { prefix: "", top: 60 }, signal);
  // The longest of the frequent phrases are not mere function words.
  const telling = phrases.sort((a, b) => b.length - a.length).slice(0, 5);
  const message = {
    dirt: "This index has templates. Ask with both slots, as in “X solves Y”.",
    cotrain: "This index has the phrases in which translations of one text differ.",
  }[info.manifest.method];
  const content = notice(
    "Find other ways to say it",
    message ?? "Phrases that translate to the same foreign phrase tend to mean the same.",
    suggestions("Try", telling, language),
  );
  return { title: "Phrase", status: "", content: [content] };
}

/**
 * @param {{phrase: string, via?: string}} asked
 * @param {Visit} visit
 */
async function nothingFound(asked, { language, signal }) {
  const { reason, message, near } = await ask("missing", asked, signal);
  // The server's words for these two name options that the page does not have.
  const hidden = {
    only_weak: "It has no paraphrase that is likely to be right.",
    all_filtered: "It is in the index, but all that it leads to is refused or hidden.",
  };
  const why =
    reason === "only_weak" || reason === "all_filtered"
      ? hidden[reason]
      : `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
  const weak = href({ phrase: asked.phrase, via: asked.via, all: "1" });
  return notice(
    "Nothing found",
    why,
    reason === "only_weak" && h("p", {}, h("a", { href: weak }, "Show the unlikely answers")),
    suggestions("Near matches", near, language),
  );
}

/**
 * @param {string} phrase
 * @param {Paraphrase[]} group
 * @param {number} senses How many groups there are.
 * @param {Visit} visit
 */
function sense(phrase, group, senses, visit) {
  const [first] = group;
  const name = senses > 1 ? `Sense ${first?.sense?.number}` : count(group.length, "answer");
  return h(
    "section",
    { class: "group", "data-hue": first && hueOf(first) },
    h("h2", {}, h("span", { class: "label" }, name), first?.sense?.pivots.map(foreign)),
    h(
      "ul",
      {},
      group.map((it) => answer(phrase, it, it === first, visit)),
    ),
  );
}

/**
 * @param {string} phrase
 * @param {Paraphrase} paraphrase
 * @param {boolean} isFirst
 * @param {Visit} visit
 */
function answer(phrase, paraphrase, isFirst, { info, language, signal }) {
  const { text, score, relation, reasons = [], evidence = [] } = paraphrase;
  const cells = {
    name: [phraseLink(text, language), relationTag(relation)],
    gauge:
      info.manifest.method === "pivot"
        ? chanceGauge(score)
        : gauge(score, score.toFixed(2), "Score"),
    refusal: refuseButton([phrase, text], signal),
  };
  const parts = [
    exampleList(paraphrase.phrase_examples, language),
    exampleList(paraphrase.examples, language),
    ...evidence.map((line) => h("p", { class: "reasons", dir: "auto" }, line)),
    reasons.length > 0 && h("p", { class: "reasons" }, `Why this score: ${reasons.join("; ")}.`),
  ];
  const hasExamples = Boolean(paraphrase.examples?.length);
  const isOpen =
    isFirst &&
    (paraphrase.sense?.number ?? 1) <= OPEN_SENSES &&
    (hasExamples || evidence.length > 0);
  return row(cells, { label: hasExamples ? "Examples" : "Why", parts, isOpen });
}

/**
 * What the answers leave out, and how to get it.
 * @param {string} phrase
 * @param {boolean} isEmpty
 * @param {Visit} visit
 */
function hints(phrase, isEmpty, { place, info }) {
  const refused = refusals.countFor(phrase);
  const review = href({ view: "review" });
  const always =
    refused > 0 && hint(`Left out: ${count(refused, "refused pair")}.`, "Review", review);
  if (isEmpty) return [always];
  const toggled = href({ ...place, all: place.all ? undefined : "1" });
  const lack = info.has_pivots
    ? "This index has no example sentences. `pivot build --examples` keeps them."
    : "This index has no translations, so there are no senses, flow or example sentences.";
  return [
    info.has_pivots &&
      hint(
        "A percentage is the chance that an answer is right.",
        place.all ? "Show only the best guesses" : "Show unlikely answers too",
        toggled,
      ),
    always,
    !info.has_examples && h("p", { class: "hint" }, prose(lack)),
  ];
}

/** @type {(text: string, link: string, address: string) => HTMLElement} */
function hint(text, link, address) {
  return h("p", { class: "hint" }, text, " ", h("a", { href: address }, link));
}
