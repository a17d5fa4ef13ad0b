/**
 * @file A Sankey diagram of how probability flows from a phrase, through its pivots, to its
 * paraphrases. The ribbons are SVG, and stretch to any width between columns of HTML labels.
 */

/** @import { Foreign, Paraphrase } from "./api.js" */
import { href } from "./address.js";
import { h, svg } from "./dom.js";
import { inLanguage } from "./language.js";
import { count, foreign } from "./widgets.js";

const MAX_ANSWERS = 10;
const MAX_PIVOTS = 7;

/** A path with less of its answer's probability is clutter, unless it is its pivot's main one. */
const MIN_SHARE = 0.06;

/** In pixels: the most for all ribbons and for their mean, the thinnest, and a label's room. */
const TOTAL = 96;
const MEAN = 18;
const THINNEST = 1.25;
const LABEL = 28;
const GAP = 8;

/** The colours that style.css has for senses. */
const HUES = 5;

/**
 * @typedef {{label: HTMLElement, hue?: number, top: number}} Stop A phrase or pivot.
 * @typedef {{pivot: Stop, answer: Stop, weight: number}} Path
 */

/** @param {Paraphrase} paraphrase */
export function hueOf({ sense }) {
  return ((sense?.number ?? 1) - 1) % HUES;
}

/**
 * @param {string} phrase
 * @param {Paraphrase[]} paraphrases Best first.
 * @param {string} language
 */
export function flow(phrase, paraphrases, language) {
  const shown = paraphrases.slice(0, MAX_ANSWERS);
  shown.sort((a, b) => (a.sense?.number ?? 0) - (b.sense?.number ?? 0));
  const { answers, pivots, paths } = connect(phrase, shown, language);
  const source = { label: h("strong", { title: phrase, ...inLanguage(language) }, phrase), top: 0 };

  const scale = Math.min(TOTAL, MEAN * paths.length) / sum(paths.map((path) => path.weight));
  const thickness = (/** @type {Path} */ path) => Math.max(THINNEST, scale * path.weight);
  const through = (/** @type {Stop} */ stop) =>
    paths.filter((path) => [source, path.pivot, path.answer].includes(stop));
  const size = (/** @type {Stop} */ stop) => sum(through(stop).map(thickness));
  const room = (/** @type {Stop} */ stop) => Math.max(LABEL, size(stop) + GAP);
  const height = Math.max(...[[source], pivots, answers].map((stops) => sum(stops.map(room))));

  /** @type {[Path, SVGElement][]} */
  const drawn = [];
  /** @param {Stop} [stop] */
  function highlight(stop) {
    const lit = stop ? through(stop) : paths;
    for (const [path, ribbon] of drawn) ribbon.classList.toggle("dim", !lit.includes(path));
  }

  /** @type {(kind: string, stops: Stop[]) => HTMLElement} */
  const column = (kind, stops) => {
    let top = (height - sum(stops.map(room))) / 2;
    const cells = stops.map((stop) => {
      const [on, off] = [() => highlight(stop), () => highlight()];
      const events = { pointerenter: on, pointerleave: off, focusin: on, focusout: off };
      const cell = h("div", { class: "stop", "data-hue": stop.hue, ...events }, stop.label);
      cell.style.height = `${room(stop)}px`;
      cell.style.setProperty("--size", `${size(stop)}px`);
      stop.top = top + (room(stop) - size(stop)) / 2;
      top += room(stop);
      return cell;
    });
    return h("div", { class: kind }, cells);
  };

  /** @type {(ends: (path: Path) => [Stop, Stop]) => SVGElement} */
  const ribbons = (ends) => {
    /** @type {Map<Stop, number>} */
    const used = new Map();
    const shapes = paths.map((path) => {
      const width = thickness(path);
      const [from = 0, to = 0] = ends(path).map((stop) => {
        const top = used.get(stop) ?? stop.top;
        used.set(stop, top + width);
        return top;
      });
      const shape = svg("path", { d: ribbon(from, to, width), "data-hue": path.answer.hue });
      drawn.push([path, shape]);
      return shape;
    });
    const box = { viewBox: `0 0 100 ${height}`, height, preserveAspectRatio: "none" };
    return svg("svg", { ...box, "aria-hidden": "true" }, shapes);
  };

  // The columns come first, as they give the stops their places.
  const columns = [
    column("source", [source]),
    column("pivots", pivots),
    column("targets", answers),
  ];
  return h(
    "figure",
    { class: "flow" },
    h("figcaption", {}, ["Phrase", "Translated as", "Translated back"].map(heading)),
    columns[0],
    ribbons((path) => [source, path.pivot]),
    columns[1],
    ribbons((path) => [path.pivot, path.answer]),
    columns[2],
  );
}

/**
 * The stops and the paths between them, in an order in which few ribbons cross. The lighter
 * pivots share one stop.
 * @param {string} phrase
 * @param {Paraphrase[]} paraphrases
 * @param {string} language
 */
function connect(phrase, paraphrases, language) {
  const answers = paraphrases.map((paraphrase) => {
    const { text } = paraphrase;
    const label = h(
      "a",
      { href: href({ phrase: text }), title: text, ...inLanguage(language) },
      text,
    );
    return { label, hue: hueOf(paraphrase), top: 0, paraphrase };
  });
  const links = answers.flatMap((answer, place) =>
    (answer.paraphrase.pivots ?? []).map((pivot) => {
      const weight = pivot.share * answer.paraphrase.probability;
      return { pivot, answer, place, weight };
    }),
  );
  /** @typedef {typeof links} Links */
  const weigh = (/** @type {Links} */ some) => sum(some.map((link) => link.weight));
  const middle = (/** @type {Links} */ some) =>
    sum(some.map((link) => link.weight * link.place)) / weigh(some);
  // By shares, not weights, so that a rare paraphrase gets its main pivot too.
  const claim = (/** @type {Links} */ some) => sum(some.map((link) => link.pivot.share));

  const byPivot = [...Map.groupBy(links, (link) => via(link.pivot))];
  byPivot.sort(([, a], [, b]) => claim(b) - claim(a));
  const rest = byPivot.length > MAX_PIVOTS + 1 ? byPivot.splice(MAX_PIVOTS) : [];
  const groups = byPivot
    .sort(([, a], [, b]) => middle(a) - middle(b))
    .map(([via, links]) => {
      const link = { href: href({ phrase, via }), title: `Only through ${via}` };
      /** @type {HTMLElement} */
      const label = h("a", link, links[0] && foreign(links[0].pivot));
      return { pivot: { label, top: 0 }, links };
    });
  if (rest.length > 0) {
    const label = h("span", { class: "muted", dir: "ltr" }, count(rest.length, "other"));
    groups.push({ pivot: { label, top: 0 }, links: rest.flatMap(([, links]) => links) });
  }
  /** @type {Path[]} */
  const paths = groups.flatMap(({ pivot, links }) => {
    const heaviest = Math.max(...links.map((link) => link.weight));
    return answers.flatMap((answer) => {
      const own = links.filter((link) => link.answer === answer);
      const isDrawn = claim(own) >= MIN_SHARE || weigh(own) >= heaviest;
      return isDrawn ? [{ pivot, answer, weight: weigh(own) }] : [];
    });
  });
  return { answers, pivots: groups.map((group) => group.pivot), paths };
}

/** @param {Foreign} pivot */
function via({ language, text }) {
  return `${language}:${text}`;
}

/** @param {string} text */
function heading(text) {
  return h("span", {}, text);
}

/** @type {(from: number, to: number, width: number) => string} */
function ribbon(from, to, width) {
  const [lowerFrom, lowerTo] = [from + width, to + width];
  return `M0 ${from}C50 ${from} 50 ${to} 100 ${to}V${lowerTo}C50 ${lowerTo} 50 ${lowerFrom} 0 ${lowerFrom}Z`;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}
