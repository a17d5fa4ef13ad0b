/** @file The view of competing terms, the worst group first. */

/**
 * @import { TermGroup } from "./api.js"
 * @import { Screen, Visit } from "./widgets.js"
 */
import { href } from "./address.js";
import { ask } from "./api.js";
import { h } from "./dom.js";
import { exampleList } from "./examples.js";
import { refusals } from "./refusals.js";
import {
  count,
  foreign,
  gauge,
  noticeScreen,
  phraseLink,
  prose,
  refuseButton,
  relationTag,
  row,
} from "./widgets.js";

/** All are asked for at once, as each request reads the whole table. */
const TOP = 500;
const PAGE = 25;

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function termsView(visit) {
  const { info, signal } = visit;
  if (!info.has_pivots) {
    const why =
      "Terms compete if they share a translation. A whole index from `pivot build` has them.";
    return noticeScreen("Terms", "This index has no translations", why);
  }
  const { groups } = await ask("terms", { top: TOP, rejected: refusals.pairs }, signal);
  if (groups.length === 0) {
    return noticeScreen(
      "Terms",
      "No competing terms",
      "No two terms share their translations often enough.",
    );
  }

  const list = h("div");
  const more = h("button", { type: "button", click: () => showMore()[0]?.focus() }, "Show more");
  function showMore() {
    const shown = list.childElementCount;
    const added = groups
      .slice(shown, shown + PAGE)
      .map((it, at) => group(it, shown + at + 1, visit));
    list.append(...added);
    more.hidden = list.childElementCount === groups.length;
    return added;
  }
  showMore();

  const status = `${groups.length === TOP ? "The first " : ""}${count(groups.length, "group")}`;
  const intro = h(
    "div",
    { class: "intro" },
    h("h2", {}, "Competing terms"),
    h(
      "p",
      {},
      `${status} of terms that translate alike, the worst first, each term with its number of uses. Refuse a term that differs in meaning from the first of its group, and then `,
      h("a", { href: href({ view: "review" }) }, "download your review"),
      ".",
      !info.has_examples && prose(" To see where each is used, run `pivot build --examples`."),
    ),
  );
  return { title: "Terms", status, content: [intro, list, more] };
}

/**
 * @param {TermGroup} group
 * @param {number} number
 * @param {Visit} visit
 */
function group({ variants, pivots }, number, { language, signal }) {
  const [first] = variants;
  const rows = variants.map((variant) => {
    const { text, relation, places = [] } = variant;
    const isFirst = variant === first;
    const cells = {
      name: [phraseLink(text, language), !isFirst && relationTag(relation)],
      gauge: gauge(variant.count / (first?.count ?? 1), variant.count.toLocaleString("en"), "Uses"),
      refusal:
        first && !isFirst
          ? refuseButton([first.text, text], signal)
          : h("span", { class: "refusal" }),
    };
    return row(cells, { label: "Places", parts: places.map((it) => exampleList([it], language)) });
  });
  return h(
    "section",
    { class: "group", tabindex: -1 },
    h("h2", {}, h("span", { class: "label" }, `Group ${number}`), pivots.map(foreign)),
    h("ul", {}, rows),
  );
}
