/** @file Offers phrases as the reader types: a combobox, for the keyboard and the pointer. */

import { ask } from "./api.js";
import { h } from "./dom.js";

const OPTIONS = 8;

/**
 * @param {HTMLInputElement} input Choosing an option submits its form.
 * @param {HTMLElement} list
 */
export function offerCompletions(input, list) {
  let request = new AbortController();
  /** @type {string[]} */
  let phrases = [];
  /** The option that the arrow keys have reached, or -1 for the typed text. */
  let active = -1;

  /** @param {string[]} offered */
  function show(offered, at = -1) {
    [phrases, active] = [offered, at];
    const options = phrases.map((phrase, number) => {
      const state = { id: `completion-${number}`, "aria-selected": String(number === active) };
      return h(
        "div",
        { role: "option", dir: "auto", ...state, click: () => choose(phrase) },
        phrase,
      );
    });
    list.replaceChildren(...options);
    list.hidden = phrases.length === 0;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  function close() {
    request.abort();
    show([]);
  }

  /** @param {string} phrase */
  function choose(phrase) {
    input.value = phrase;
    input.form?.requestSubmit();
  }

  async function update() {
    const prefix = input.value;
    if (!prefix.trim()) return close();
    request.abort();
    request = new AbortController();
    const { signal } = request;
    // If the server fails, looking the phrase up will say why.
    const reply = await ask("complete", { prefix, top: OPTIONS }, signal).catch(() => undefined);
    if (!signal.aborted) show(reply?.phrases ?? []);
  }

  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const stops = phrases.length + 1;
      if (list.hidden) update();
      else show(phrases, ((active + 1 + step + stops) % stops) - 1);
    } else if (event.key === "Enter") {
      input.value = phrases[active] ?? input.value;
    } else if (event.key === "Escape") {
      close();
    }
  });
  input.addEventListener("input", update);
  input.addEventListener("blur", close);
  input.form?.addEventListener("submit", close);
  addEventListener("popstate", close);
  // A click on an option must not blur the input first.
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
