// How long a contest takes at the table, at a pace that the game master sets once.

import { fill, h } from "../core/dom.js";
import { count, duration } from "../core/format.js";
import { Fields } from "../ui/fields.js";

const STORED = "upperhand.pace";
const [LEAST_MINUTES, MOST_MINUTES] = [0.01, 60];

/** The minutes that an exchange takes, if they were ever set in this browser. */
export const storedPace = () => Number(localStorage.getItem(STORED)) || undefined;

/** A running job is redrawn, so its pace is not yet offered. @param {Api["TableTime"]} time @param {boolean} isFinal */
export function tableTime({ exchanges, minutes_per_exchange }, isFinal) {
  const total = h("strong", { role: "status" });
  const show = (/** @type {number} */ minutes) =>
    fill(total, `About ${duration(exchanges * minutes)} at the table`);
  show(minutes_per_exchange);
  const line = h(
    "p",
    total,
    " ",
    h("small", count(Math.round(exchanges), "exchange").replace(" ", "\u00a0")),
  );
  if (!isFinal) return line;
  const pace = new Fields({ minutes: minutes_per_exchange });
  const field = pace.number("minutes", "Minutes each", { fraction: true });
  field.addEventListener("input", () => {
    const minutes = pace.get("minutes");
    if (!(minutes >= LEAST_MINUTES && minutes <= MOST_MINUTES))
      return fill(total, `Give ${LEAST_MINUTES} to ${MOST_MINUTES} minutes.`);
    localStorage.setItem(STORED, String(minutes));
    show(minutes);
  });
  return h("div.table-time", line, field);
}
