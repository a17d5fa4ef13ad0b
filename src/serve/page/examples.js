/** @file Sentences of the corpus, with the phrase and its pivot marked. */

/** @import { Example, Span } from "./api.js" */
import { h } from "./dom.js";
import { inLanguage } from "./language.js";
import { cut } from "./offsets.js";

/**
 * @param {Example[] | undefined} examples
 * @param {string} language
 */
export function exampleList(examples, language) {
  const figures = examples?.map((example) => figure(example, language)) ?? [];
  return figures.length > 0 && h("div", { class: "examples" }, figures);
}

/**
 * @param {Example} example
 * @param {string} language
 */
function figure(example, language) {
  const { file, line, key } = example;
  return h(
    "figure",
    {},
    marked("text", example.text, example.span, language),
    marked("translation", example.translation, example.translation_span, example.language),
    h(
      "figcaption",
      { dir: "ltr" },
      h("bdi", {}, file),
      `:${line}`,
      key && [" · ", h("bdi", {}, key)],
    ),
  );
}

/**
 * @param {string} kind
 * @param {string} text
 * @param {Span} span
 * @param {string} language
 */
function marked(kind, text, span, language) {
  const [before, words, after] = cut(text, span);
  return h("p", { class: kind, ...inLanguage(language) }, before, h("mark", {}, words), after);
}
