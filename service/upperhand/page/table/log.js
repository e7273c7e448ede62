// One event as a line of the log.

import { h } from "../core/dom.js";
import { thrown } from "./dice.js";

/** @param {Api["Event"]} event @param {import("./cast.js").Cast} cast */
export function logLine(event, cast) {
  const roll = rollIn(event);
  const isBig =
    event.type === "contest_ended" || ("out" in event && Array.isArray(event.out) && event.out.length > 0);
  return h(
    "span.line",
    "actor" in event && cast.tint(event.actor),
    { "data-type": event.type, class: isBig && "big" },
    h("span.seq", event.seq),
    h("span.said", event.text),
    roll && thrown(roll),
  );
}

/** Whether an undo or a reopening among `events` took back one of them. @param {(Api["Event"] | Api["CharacterStep"]["events"][number])[]} events */
export function takenBackIn(events) {
  const undos = events.filter((each) => each.type === "undo" || each.type === "reopened");
  return takenBackBy(undos.map(({ to, seq }) => ({ first: to + 1, last: seq })));
}

/** @param {Api["TakenBack"][]} stretches */
export function takenBackBy(stretches) {
  return (/** @type {{seq: number, type: string}} */ { seq, type }) =>
    type !== "undo" &&
    type !== "reopened" &&
    stretches.some(({ first, last }) => first <= seq && seq <= last);
}

/** @param {Api["Event"]} event */
function rollIn(event) {
  if (event.type === "action" || event.type === "reaction") return event;
  if (event.type === "aid") return event.check ?? event.landed.find((each) => each.roll)?.roll;
  if (event.type === "ability" || event.type === "turn") return event.landed.find((each) => each.roll)?.roll;
  return event.type === "effect" && event.damage_roll;
}
