/** @file Shows the view that the address names, and sends the forms there. */

/**
 * @import { Info } from "./api.js"
 * @import { Screen } from "./widgets.js"
 */
import { follow, go, here, href } from "./address.js";
import { ask } from "./api.js";
import { offerCompletions } from "./completion.js";
import { byId, h, replace } from "./dom.js";
import { inLanguage, languageName } from "./language.js";
import { phraseView } from "./phrase.js";
import { refusals } from "./refusals.js";
import { reviewView } from "./review.js";
import { sentenceView } from "./sentence.js";
import { termsView } from "./terms.js";
import { count, messageOf, notice, prose } from "./widgets.js";

const VIEWS = new Map([
  ["sentence", sentenceView],
  ["terms", termsView],
  ["review", reviewView],
]);

const content = byId("content", HTMLElement);
const phrase = byId("phrase", HTMLInputElement);
const sentence = byId("sentence", HTMLTextAreaElement);

let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const [{ signal }, place] = [visit, here()];
  const name = place.view && VIEWS.has(place.view) ? place.view : "phrase";
  const hadFocus = content.contains(document.activeElement);
  switchTo(name);
  phrase.value = place.phrase ?? "";
  sentence.value = place.sentence ?? "";
  if (name === "phrase" && !place.phrase) phrase.focus();
  if (name === "sentence" && !place.sentence) sentence.focus();

  content.ariaBusy = "true";
  // The index may have been rebuilt since the last visit.
  const screen = await ask("info", undefined, signal)
    .then((info) => {
      const { language } = info.manifest;
      refusals.open(language);
      content.classList.toggle("rtl", inLanguage(language).dir === "rtl");
      describe(info);
      return (VIEWS.get(name) ?? phraseView)({ place, info, language, signal });
    })
    .catch(failure);
  if (signal.aborted) return;

  replace(content, ...screen.content);
  content.ariaBusy = "false";
  document.title = `${screen.title} · pivot`;
  byId("heading", HTMLElement).textContent = screen.title;
  byId("status", HTMLElement).textContent = screen.status;
  if (hadFocus && document.activeElement === document.body) content.focus({ preventScroll: true });
}

/** @param {string} name */
function switchTo(name) {
  if (content.dataset.shows === name) return;
  content.dataset.shows = name;
  const wait = name === "terms" ? "Reading the whole table. A large index takes a while." : "";
  replace(content, h("p", { class: "waiting" }, wait));
  for (const form of document.forms) form.hidden = form.dataset.view !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("data-view") === name ? "page" : null;
  }
}

/**
 * @param {unknown} error
 * @returns {Screen}
 */
function failure(error) {
  const again = h("button", { type: "button", click: show }, "Try again");
  const box = notice("That did not work", messageOf(error), again);
  box.role = "alert";
  return { title: "Error", status: "", content: [box] };
}

/** @param {Info} info */
function describe({ name, manifest }) {
  const pivots = new Intl.ListFormat("en").format(
    manifest.pivoting?.languages.map(languageName) ?? [],
  );
  const how = pivots ? `through ${pivots}` : `by \`pivot ${manifest.method}\``;
  const facts = `${count(manifest.phrases, "phrase")} of ${languageName(manifest.language)}, ${how}.`;
  const sample = manifest.is_sample && " This is only the small, model-written sample.";
  replace(byId("about", HTMLElement), h("bdi", {}, name), ": ", ...prose(facts), sample);
}

phrase.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  go(href({ phrase: phrase.value.trim() }));
});
offerCompletions(phrase, byId("completions", HTMLElement));

sentence.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  go(href({ view: "sentence", sentence: sentence.value.trim() }));
});
sentence.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  sentence.form?.requestSubmit();
});
sentence.addEventListener("input", (event) => {
  const isPaste = event instanceof InputEvent && event.inputType === "insertFromPaste";
  if (isPaste) sentence.form?.requestSubmit();
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === phrase || event.target === sentence) return;
  event.preventDefault();
  if (phrase.form?.hidden) go("?");
  phrase.focus();
  phrase.select();
});

refusals.addEventListener("change", () => {
  byId("refused-count", HTMLElement).textContent = String(refusals.pairs.length || "");
});

follow(show);
show();
