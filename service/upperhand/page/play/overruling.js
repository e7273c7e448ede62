// What the game master may do against the rules, and the delay that anyone may take.

import { isGm } from "../core/session.js";
import { button } from "../ui/buttons.js";

/** @param {import("../ui/fields.js").Fields} fields @param {() => unknown} [onchange] */
export function overruleField(fields, onchange) {
  if (!isGm()) return false;
  const box = fields.check("overrule", "Overrule: any target, any roll");
  if (onchange) box.addEventListener("change", onchange);
  return box;
}

/** The usual targets, and under an overruling everyone else who stands. @param {Api["State"]} state @param {string[]} targets @param {import("./moves.js").Draft} draft @param {string | null} actor */
export function reachOf({ contestants }, targets, { overrule }, actor) {
  const others = contestants.filter(({ id, out, arrives }) => overrule && !out && !arrives && id !== actor);
  return [...new Set([...targets, ...others.map(({ id }) => id)])];
}

/** There is none where the order is free, or nobody comes later. @param {import("./feed.js").LiveContest} contest @param {Api["Awaiting"]} awaiting @param {() => void} done */
export function delayButton(contest, { contestant: actor, may_delay }, done) {
  return may_delay && button("Delay", () => contest.move({ type: "delay", actor }, done), { kind: "quiet" });
}
