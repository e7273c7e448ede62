// Numbers and words as the page writes them.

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
export const range = ([low, high]) => `${percent(low).replace(PERCENT, "")} to ${percent(high)}`;

/** @param {number} number @param {string} noun */
export const count = (number, noun) =>
  `${whole(number).replace("-", "−")} ${noun}${Math.abs(number) === 1 ? "" : "s"}`;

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

/** What the API's detail says, without the path that it starts with. @param {Api["Fault"]} fault */
export function reason({ field, detail }) {
  return capital(field && detail.startsWith(`${field}: `) ? detail.slice(field.length + 2) : detail);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
