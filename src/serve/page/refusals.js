/** @file The pairs that the reader has refused. The browser keeps them, as the server writes no file. */

/** @import { Pair } from "./api.js" */

/** The list travels with each request, whose body may have 1,000,000 bytes. */
const MAX_BYTES = 900_000;

/** @param {string} phrase */
const fold = (phrase) => phrase.normalize().toLowerCase().trim().split(/\s+/).join(" ");

/**
 * A pair is refused in both directions, and in any case.
 * @param {Pair} pair
 */
const keyOf = (pair) => pair.map(fold).sort().join("\t");

/** @param {Pair[]} pairs */
const keyed = (pairs) => new Map(pairs.map((pair) => [keyOf(pair), pair]));

/** It sends a "change" event after each change, in this tab or another. */
class Refusals extends EventTarget {
  /** False if the browser does not let the page store anything. */
  isKept = true;
  #name = "";
  #pairs = keyed([]);

  constructor() {
    super();
    addEventListener("storage", () => this.#load());
  }

  /**
   * Each language has a list of its own.
   * @param {string} language
   */
  open(language) {
    const name = `pivot.refused.${language}`;
    if (name === this.#name) return;
    this.#name = name;
    this.#load();
  }

  /** The oldest first. */
  get pairs() {
    return [...this.#pairs.values()];
  }

  /** @param {Pair} pair */
  has(pair) {
    return this.#pairs.has(keyOf(pair));
  }

  /** @param {string} phrase */
  countFor(phrase) {
    const folded = fold(phrase);
    return [...this.#pairs.keys()].filter((key) => key.split("\t").includes(folded)).length;
  }

  /** @param {Pair} pair */
  toggle(pair) {
    if (!this.#pairs.delete(keyOf(pair))) this.#pairs.set(keyOf(pair), pair);
    this.#save();
  }

  /** @param {Pair[]} pairs */
  replace(pairs) {
    const next = keyed(pairs);
    if (new Blob([JSON.stringify([...next.values()])]).size > MAX_BYTES) {
      throw new Error("That list is too long for the page. Give it to `pivot dump --reject`.");
    }
    this.#pairs = next;
    this.#save();
  }

  /** The list as `--reject` reads it. TSV has no way to write a tab or a line break in a cell. */
  toTsv() {
    const row = (/** @type {Pair} */ pair) => pair.map((it) => it.replace(/\s+/g, " ")).join("\t");
    // A space keeps a phrase such as "# of" from being read as a comment.
    return this.pairs.map((pair) => `${row(pair).replace(/^# /, " # ")}\n`).join("");
  }

  #load() {
    try {
      this.#pairs = keyed(JSON.parse(localStorage.getItem(this.#name) ?? "[]"));
    } catch {
      this.isKept = false;
    }
    this.dispatchEvent(new Event("change"));
  }

  #save() {
    try {
      localStorage.setItem(this.#name, JSON.stringify(this.pairs));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
    this.dispatchEvent(new Event("change"));
  }
}

export const refusals = new Refusals();
