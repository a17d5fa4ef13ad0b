/** @file The server's API. docs/serve.md describes it. */

/**
 * @typedef {[string, string]} Pair
 * @typedef {{start: number, end: number}} Span
 * @typedef {{language: string, text: string}} Foreign
 * @typedef {{number: number, pivots: Foreign[]}} Sense
 * @typedef {{languages: string[], max_phrase_len: number}} Pivoting
 * @typedef {{method: string, language: string, phrases: number, is_sample: boolean,
 *   pivoting: Pivoting | null, packing?: object | null}} Manifest
 * @typedef {{name: string, has_pivots: boolean, has_examples: boolean, manifest: Manifest}} Info
 * @typedef {{text: string, span: Span, translation: string, translation_span: Span,
 *   language: string, file: string, line: number, key?: string}} Example
 * @typedef {{text: string, score: number, probability: number, relation: string, sense?: Sense,
 *   pivots?: (Foreign & {share: number})[], reasons?: string[], evidence?: string[],
 *   examples?: Example[], phrase_examples?: Example[]}} Paraphrase
 * @typedef {{reason: string | object, message: string, near: string[]}} Missing
 * @typedef {{paraphrase: Paraphrase, span: Span, replacement: string}} Substitute
 * @typedef {{text: string, count: number, relation: string, places?: Example[]}} Variant
 * @typedef {{variants: Variant[], pivots: Foreign[]}} TermGroup
 *
 * @typedef {object} Replies
 * @property {Info} info
 * @property {{paraphrases: Paraphrase[]}} query
 * @property {Missing} missing
 * @property {{phrases: string[]}} complete
 * @property {{substitutes: Substitute[][]}} substitutes
 * @property {{groups: TermGroup[]}} terms
 * @property {{rejected: Pair[]}} rejected
 */

/**
 * Calls a route that answers in JSON.
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Route]>}
 */
export async function ask(route, body, signal) {
  return (await send(route, body, signal)).json();
}

/**
 * Posts `body` as JSON. Without one it is a GET.
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
export async function send(route, body, signal) {
  const post = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { ...post, signal }).catch((cause) => {
    signal?.throwIfAborted();
    throw new Error("The server does not answer. Is `pivot serve` still running?", { cause });
  });
  if (!response.ok) {
    const failure = await response.json().catch(() => ({}));
    throw new Error(failure.error ?? `The server answered with status ${response.status}.`);
  }
  return response;
}
