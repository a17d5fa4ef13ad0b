/** @file The API counts the bytes of UTF-8, and JavaScript the units of UTF-16. */

/** @import { Span } from "./api.js" */

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * @param {string} text
 * @param {Span} units
 * @returns {Span}
 */
export function inBytes(text, units) {
  const bytes = (/** @type {number} */ end) => encoder.encode(text.slice(0, end)).length;
  return { start: bytes(units.start), end: bytes(units.end) };
}

/**
 * The text before a span of bytes, in it, and after it.
 * @param {string} text
 * @param {Span} span
 * @returns {[string, string, string]}
 */
export function cut(text, { start, end }) {
  const bytes = encoder.encode(text);
  const part = (/** @type {number} */ from, to = bytes.length) =>
    decoder.decode(bytes.subarray(from, to));
  return [part(0, start), part(start, end), part(end)];
}
