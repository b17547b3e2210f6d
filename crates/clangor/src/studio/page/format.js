// Numbers and events, in words.

/** @import { Line } from "./messages.js" */

const grouped = new Intl.NumberFormat("en");

/** @param {number} gain */
export function toDecibels(gain) {
  return 20 * Math.log10(gain);
}

/** @param {number} level */
export function fromDecibels(level) {
  return 10 ** (level / 20);
}

/**
 * @param {number} value
 * @param {number} places
 */
export function signed(value, places) {
  const digits = Math.abs(value).toFixed(places);
  if (Number(digits) === 0) return digits;
  return (value < 0 ? "−" : "+") + digits;
}

/** @param {number} gain */
export function decibels(gain) {
  return gain > 0 ? signed(toDecibels(gain), 1) : "−∞";
}

/**
 * Three figures, or all of those before the point.
 * @param {number} value
 */
export function brief(value) {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3))).replace(/^-/, "−");
}

/** @param {number} count */
export function whole(count) {
  return grouped.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {string} file
 * @param {number | null} line
 */
export function shortPlace(file, line) {
  return file.replace(/^.*[\\/]/, "") + (line === null ? "" : `:${line}`);
}

/**
 * What a line of the log says, beyond its sound and its outcome.
 * @param {Line} line
 */
export function explanation({ reason, rival, sample, detail }) {
  if (rival) return `${reason}, to ${rival}`;
  if (reason === "missing sample" && sample) return `${reason} ${sample}`;
  return reason ?? detail ?? sample ?? "";
}

/**
 * A test of whether some text, in lower case, has every word of a search.
 * @param {string} search
 */
export function matcher(search) {
  const words = search.toLowerCase().split(/\s+/);
  return (/** @type {string} */ text) => words.every((word) => text.includes(word));
}
