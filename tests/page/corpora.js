/** @file Small, model-written corpora, in which every frame is filled with every word. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, pivot } from "./harness.js";

/**
 * Builds an index with examples, and returns its name.
 * @param {string} name
 * @param {[string, string]} languages
 * @param {string[]} frames Each is a sentence and its translation, joined by `|`, with `_` for a word.
 * @param {string[]} words Likewise.
 */
function build(name, languages, frames, words) {
  const files = languages.map((language, side) => {
    const own = (/** @type {string} */ pair) => pair.split("|")[side] ?? "";
    const lines = frames.flatMap((frame) => words.map((it) => own(frame).replace("_", own(it))));
    writeFileSync(join(folder, `${name}.${language}`), `${lines.join("\n")}\n`);
    return `${name}.${language}`;
  });
  const index = `${languages[0]}.index`;
  pivot("build", "--src", languages[0], "--examples", "--index", index, ...files);
  return index;
}

export const MARKUP = "<img src=x onerror=alert(1)>";

export function withMarkup() {
  const frames = [
    `Zoë 🙂 sees the _ ${MARKUP} today.|Zoë 🙂 voit la _ ${MARKUP} aujourd'hui.`,
    `Zoë 🙂 wants the _ ${MARKUP} now.|Zoë 🙂 veut la _ ${MARKUP} maintenant.`,
    `Zoë 🙂 has the _ ${MARKUP} here.|Zoë 🙂 a la _ ${MARKUP} ici.`,
  ];
  const words = ["car|voiture", "automobile|voiture", "house|maison", "key|clé", "cup|tasse"];
  return build("<i>notes", ["en", "fr"], frames, words);
}

export function inArabic() {
  const frames = [
    "Sam يرى _ اليوم.|Sam sees a _ today.",
    "هذا _ جميل.|This is a nice _.",
    "عندي _ هنا.|I have a _ here.",
  ];
  const words = ["بيت|house", "منزل|house", "قلم|pen", "باب|door", "كتاب|book"];
  return build("notes", ["ar", "en"], frames, words);
}

export function inChinese() {
  const frames = [
    "我认识这位_。|I know this _.",
    "他们在找_。|They are looking for a _.",
    "_今天很忙。|The _ is busy today.",
    "她想当_。|She wants to be a _.",
    "我们需要_。|We need a _.",
    "_已经来了。|The _ has already come.",
  ];
  const words = ["医生|doctor", "大夫|doctor", "老师|teacher", "司机|driver", "律师|lawyer"];
  return build("notes", ["zh", "en"], frames, words);
}
