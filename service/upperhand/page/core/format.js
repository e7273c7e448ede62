// Numbers and words as the page writes them.

import { plainWords } from "./wording.js";

const PERCENT = "\u202f%";

/** @param {number} value */
export const whole = (value) => value.toLocaleString("en");

/** @param {number} value @param {number} [digits] */
export const signed = (value, digits = 0) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;

/** @param {number} value */
export const minus = (value) => String(value).replace("-", "−");

/** A rate that never rounds a possibility to nothing or to a certainty. @param {number} rate */
export function percent(rate, digits = 1) {
  const least = 10 ** -digits;
  if (rate > 0 && rate * 100 < least) return `<${least.toFixed(digits)}${PERCENT}`;
  if (rate < 1 && rate * 100 > 100 - least) return `>${(100 - least).toFixed(digits)}${PERCENT}`;
  return `${(rate * 100).toFixed(digits)}${PERCENT}`;
}

/** @param {number[]} interval */
export function range([low, high]) {
  if (high < 0.001) return `below 0.1${PERCENT}`;
  if (low > 0.999) return `above 99.9${PERCENT}`;
  const [from, to] = [low < 0.001 ? "0" : percent(low), high > 0.999 ? `100${PERCENT}` : percent(high)];
  return `${from.replace(PERCENT, "")} to ${to}`;
}

/** @param {number} number @param {string} noun */
export const count = (number, noun) =>
  `${whole(number).replace("-", "−")} ${noun}${Math.abs(number) === 1 ? "" : "s"}`;

/** As rough as an estimate deserves: "35 minutes", "1 hour 20 minutes". @param {number} minutes */
export function duration(minutes) {
  const rounded = minutes < 20 ? Math.max(1, Math.round(minutes)) : 5 * Math.round(minutes / 5);
  const [hours, rest] = [Math.floor(rounded / 60), rounded % 60];
  return [hours && count(hours, "hour"), rest && count(rest, "minute")].filter(Boolean).join(" ");
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} time RFC 3339 */
export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Api["Outcome"]} outcome */
export function outcomeText({ winner, margin }) {
  if (winner === null) return "A draw";
  return `Won by ${winner}${margin ? `, ${margin} ahead` : ""}`;
}

/** What the API's detail says, in a game master's words. @param {{field?: string | null, detail: string}} fault */
export function reason({ field, detail }) {
  const text = field && detail.startsWith(`${field}: `) ? detail.slice(field.length + 2) : detail;
  return capital(plainWords(text));
}

/** @param {unknown} error */
export function messageOf(error) {
  if (!(error instanceof Error)) return String(error);
  const [fault] = "faults" in error && Array.isArray(error.faults) ? error.faults : [];
  return fault ? reason({ field: fault.field, detail: error.message }) : error.message;
}

/** "a, b and c". @param {readonly string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);
