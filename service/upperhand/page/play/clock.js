// The turn clock: the time that is left, and the game master's hand on it.

import { fill, h, redraw } from "../core/dom.js";
import { count } from "../core/format.js";
import { isInCharge } from "../core/session.js";
import { button } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

/** @type {Record<string, number>} */
const UNITS = { days: 86400, hours: 3600, minutes: 60, seconds: 1 };

/** @param {LiveContest} contest */
export function clockLine(contest) {
  const [reading, switcher] = [h("span.muted", { role: "timer" }), h("span")];
  const element = h("div.row", reading, switcher);
  const update = () => {
    const { clock, outcome } = contest.state;
    const left = clock?.runs_out ? (Date.parse(clock.runs_out) - Date.now()) / 1000 : clock?.seconds_left;
    element.hidden = !clock || Boolean(outcome) || left === undefined || left === null;
    if (!clock || element.hidden) return;
    const time = timeLeft(Math.ceil(Math.min(Math.max(left ?? 0, 0), clock.seconds)));
    fill(reading, clock.paused ? `The clock is paused with ${time} left` : `Tactics move in ${time}`);
    const [label, next] = clock.paused ? ["Start the clock", "running"] : ["Pause the clock", "paused"];
    redraw(
      switcher,
      label,
      () => isInCharge() && button(label, () => contest.send({ type: "adjust", clock: next })),
    );
  };
  const ticking = setInterval(update, 1000);
  contest.signal.addEventListener("abort", () => clearInterval(ticking));
  return { element, update };
}

/** @param {LiveContest} contest */
export function clockDialog(contest) {
  const seconds = contest.state.clock?.seconds ?? 60;
  const unit = Object.keys(UNITS).find((each) => seconds % UNITS[each] === 0) ?? "seconds";
  const typed = { turn_seconds: seconds / UNITS[unit], unit };
  const fields = new Fields(typed);
  const submit = () =>
    contest.send({ type: "adjust", turn_seconds: (typed.turn_seconds ?? 0) * UNITS[typed.unit] });
  formDialog(
    { title: "Time for each move", action: "Set the clock", submit },
    h(
      "div.fields",
      fields.number("turn_seconds", "Time"),
      fields.select("unit", "Unit", plainOptions(Object.keys(UNITS))),
    ),
    h("p.muted", "When it runs out, tactics move for whoever is awaited. Leave it empty for no clock."),
  );
}

/** @param {number} seconds */
function timeLeft(seconds) {
  const [hours, minutes] = [Math.floor(seconds / UNITS.hours), Math.floor(seconds / UNITS.minutes) % 60];
  if (hours >= 24) return `${count(Math.floor(hours / 24), "day")} and ${count(hours % 24, "hour")}`;
  if (hours) return `${count(hours, "hour")} and ${count(minutes, "minute")}`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
