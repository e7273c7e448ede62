// Whom a move picks. A pick that is no longer allowed is never replaced by another.

import { Problem } from "../core/api.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { castOf } from "../table/cast.js";
import { vitalOf } from "../table/sheet.js";
import { standsFor } from "../ui/form.js";

/** @typedef {import("./ways.js").Way} Way */

/**
 * The picks for a way that has just been chosen: as many as it has room for, beginning with the foes picked
 * `before`, or for an aid with those who are worst off.
 * @param {Api["State"]} state @param {Way} way @param {string[]} before
 */
export function firstPicks(state, { kind, targets, most }, before) {
  const shares = new Map(
    state.contestants.map((who) => {
      const vital = vitalOf(who, state.vital);
      return [who.id, vital ? vital.left / (vital.full || 1) : 1];
    }),
  );
  const first =
    kind === "aid"
      ? targets.toSorted((a, b) => (shares.get(a) ?? 1) - (shares.get(b) ?? 1))
      : before.filter((id) => targets.includes(id));
  return [...new Set([...first, ...targets])].slice(0, most);
}

/**
 * Edits `draft.picks`, which are in the order picked. `update` shows what each has left, in place.
 * @param {import("./feed.js").LiveContest} contest @param {Way} way @param {{picks: string[]}} draft
 */
export function targetField(contest, { targets, most }, draft) {
  const cast = castOf(contest.state);
  const name = uniqueId();
  const notes = new Map(targets.map((id) => [id, h("small")]));
  const option = (/** @type {string} */ id) => {
    const oninput = () => {
      const others = most > 1 ? draft.picks.filter((each) => each !== id && notes.has(each)) : [];
      draft.picks = input.checked ? [...others, id] : others;
      fill(gone);
    };
    const type = most > 1 ? "checkbox" : "radio";
    const input = h("input", { type, name, checked: draft.picks.includes(id), oninput });
    return h("label.option", input, h("span", cast.name(id), notes.get(id)));
  };
  const lost = draft.picks.filter((id) => !notes.has(id));
  const gone = h("small", lost.length > 0 && `${lost.map(cast.name).join(", ")} can no longer be picked.`);
  const legend = most === 1 ? "Target" : most < targets.length ? `Targets, up to ${most}` : "Targets";
  const element = h("fieldset.choice", h("legend", legend), h("div.options", targets.map(option)), gone);
  const update = () => {
    const { contestants, vital } = contest.state;
    for (const who of contestants) {
      const [note, health] = [notes.get(who.id), vitalOf(who, vital)];
      if (note) fill(note, who.out ? "Down" : health && `${health.left} of ${health.full} ${vital}`);
    }
  };
  update();
  return Object.assign(
    standsFor(element, () => (most > 1 ? "targets" : "target")),
    { update },
  );
}

/** The picks, as a command gives them. @param {Way} way @param {string[]} picks */
export function picked({ label, targets, most }, picks) {
  const kept = picks.filter((id) => targets.includes(id));
  const field = most > 1 ? "targets" : "target";
  if (kept.length === 0) throw new Problem({ field, detail: "Pick a target." });
  if (kept.length > most) {
    throw new Problem({ field, detail: `${label} picks at most ${most}. Leave out ${kept.length - most}.` });
  }
  return most > 1 ? { targets: kept } : { target: kept[0] };
}
