/** @file The view of the refused pairs, and the files that come of them. */

/**
 * @import { Pair } from "./api.js"
 * @import { Screen, Visit } from "./widgets.js"
 */
import { ask, send } from "./api.js";
import { h, replace } from "./dom.js";
import { refusals } from "./refusals.js";
import { count, messageOf, notice, phraseLink, prose, refuseButton, row } from "./widgets.js";

/** The pairs that are listed, the newest first. A download has all. */
const MAX_LISTED = 500;

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function reviewView(visit) {
  const [list, report] = [h("div"), h("p", { class: "report", role: "status" })];

  /**
   * Says what has happened to the whole list, and offers to bring back the pairs from `before`.
   * @param {string} message
   * @param {Pair[]} [before]
   */
  function changed(message, before) {
    const restore = () => {
      refusals.replace(before ?? []);
      changed("The list is as it was.");
    };
    const undo = before && h("button", { type: "button", class: "quiet", click: restore }, "Undo");
    replace(report, message, " ", undo);
    replace(list, pairList(visit, clear));
    undo?.focus();
  }

  function clear() {
    const before = refusals.pairs;
    refusals.replace([]);
    changed(`Cleared ${count(before.length, "pair")}.`, before);
  }

  /** @type {(button: HTMLElement, doing: string, work: () => Promise<void>) => Promise<void>} */
  async function attempt(button, doing, work) {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    replace(report, doing);
    await work().catch((error) => {
      replace(report, h("span", { class: "failed" }, prose(messageOf(error))));
    });
    button.ariaDisabled = null;
  }

  /** @type {(name: string, make: () => Promise<Blob>) => HTMLElement} */
  function downloadButton(name, make) {
    const click = () =>
      attempt(button, `Making ${name}…`, async () => {
        const file = await make();
        save(name, file);
        replace(report, `Downloaded ${name}${file.size === 0 ? ", which is empty" : ""}.`);
      });
    const button = h("button", { type: "button", click }, `Download ${name}`);
    return button;
  }

  const picker = h("input", { type: "file", hidden: true });
  const loadButton = h("button", { type: "button", click: () => picker.click() }, "Load a list");
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    if (!file) return;
    attempt(loadButton, `Reading ${file.name}…`, async () => {
      const text = await file.text();
      picker.value = "";
      if (text.includes("\uFFFD")) throw new Error(`${file.name} is not text in UTF-8.`);
      const { rejected } = await ask("rejected", { name: file.name, text });
      const before = refusals.pairs;
      refusals.replace([...before, ...rejected]);
      const added = refusals.pairs.length - before.length;
      changed(`Added ${count(added, "pair")} from ${file.name}.`, before);
    });
  });

  const cards = [
    card(
      "Reject list",
      "The refused pairs as TSV, for `--reject`. It carries your review to the next build.",
      downloadButton("rejected.tsv", async () => new Blob([refusals.toTsv()])),
      loadButton,
      picker,
    ),
    card(
      "Synonyms",
      "Rules for Solr, Elasticsearch and OpenSearch, without the refused pairs.",
      downloadButton("synonyms.txt", async () =>
        (await send("synonyms", { rejected: refusals.pairs })).blob(),
      ),
    ),
  ];
  const kept = refusals.isKept
    ? "Refused pairs are kept in this browser alone. The index does not change."
    : "This browser does not keep the refused pairs. Download them before you leave.";
  replace(list, pairList(visit, clear));
  const intro = h("div", { class: "intro" }, h("h2", {}, "Your review"), h("p", {}, kept));
  const content = [intro, h("div", { class: "cards" }, cards), report, list];
  return { title: "Review", status: count(refusals.pairs.length, "refused pair"), content };
}

/** @type {(title: string, text: string, ...buttons: HTMLElement[]) => HTMLElement} */
function card(title, text, ...buttons) {
  return h("section", {}, h("h3", {}, title), h("p", {}, prose(text)), h("div", {}, buttons));
}

/**
 * @param {Visit} visit
 * @param {() => void} clear
 */
function pairList({ language, signal }, clear) {
  const { pairs } = refusals;
  if (pairs.length === 0) {
    return notice("Nothing refused yet", "Refuse a pair among a phrase’s answers, or under Terms.");
  }
  const item = (/** @type {Pair} */ pair) => {
    const [phrase, other] = pair.map((text) => phraseLink(text, language));
    const name = [phrase, h("span", { class: "muted" }, "≠"), other];
    return row({ name, refusal: refuseButton(pair, signal) });
  };
  const label =
    pairs.length > MAX_LISTED ? `The last ${MAX_LISTED} refused pairs` : "Refused pairs";
  const clearButton = h("button", { type: "button", class: "quiet", click: clear }, "Clear all");
  return h(
    "section",
    { class: "group pairs" },
    h("h2", {}, h("span", { class: "label" }, label), clearButton),
    h("ul", {}, pairs.slice(-MAX_LISTED).reverse().map(item)),
  );
}

/**
 * @param {string} name
 * @param {Blob} file
 */
function save(name, file) {
  const address = URL.createObjectURL(file);
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
