/** @file What the browser knows of a language. An index may name one by a code that it rejects. */

const RIGHT_TO_LEFT = /^(Adlm|Arab|Hebr|Mand|Nkoo|Rohg|Samr|Syrc|Thaa)$/;
const NAMES = new Intl.DisplayNames("en", { type: "language" });

/** @param {string} code */
function locale(code) {
  try {
    return new Intl.Locale(code.replaceAll("_", "-"));
  } catch {
    return undefined;
  }
}

/** @param {string} code */
export function languageName(code) {
  const tag = locale(code)?.baseName;
  return (tag && NAMES.of(tag)) ?? code;
}

/**
 * The attributes for text in a language. An Arabic sentence may well begin with a Latin name.
 * @param {string} code
 */
export function inLanguage(code) {
  const known = locale(code);
  const dir = RIGHT_TO_LEFT.test(known?.maximize().script ?? "") ? "rtl" : "auto";
  return { lang: known?.baseName ?? "", dir };
}

/**
 * Where the words of `text` lie, in UTF-16 units. It needs no spaces between them, and it cuts at
 * apostrophes, as a phrase may begin or end at one: "l'école".
 * @param {string} text
 * @param {string} code
 */
export function words(text, code) {
  const segments = new Intl.Segmenter(locale(code), { granularity: "word" }).segment(text);
  return [...segments]
    .filter((segment) => segment.isWordLike)
    .flatMap(({ segment, index }) =>
      [...segment.matchAll(/[^'’]+/g)].map((part) => {
        const start = index + part.index;
        return { start, end: start + part[0].length };
      }),
    );
}
