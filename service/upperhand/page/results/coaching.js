// How much tactics matter: the odds as written and with sharp play, and the changes that make the difference.

import { bars, rateBar } from "../charts/bars.js";
import { h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { adopt, sentWith } from "../simulate/draft.js";
import { troopsOf, withEdits, writtenIn } from "../simulate/written.js";
import { panel, stackedPanel, tint } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { studyButtons, verdictPanel } from "./fights.js";
import { jobScreen } from "./job.js";

/** @typedef {Api["RangePoint"]} Point */

/** @type {Record<Point["play"], {label: string, color?: number, title?: string, action?: string}>} */
const PLAYS = {
  as_written: { label: "As written" },
  sharp_players: {
    label: "With sharp players",
    color: 0,
    title: "What sharp players do",
    action: "Adopt these tactics",
  },
  sharp_foes: {
    label: "With sharp foes",
    color: 1,
    title: "What sharp foes do",
    action: "Adopt the foes' tactics",
  },
  both_sharp: {
    label: "With both sharp",
    color: 2,
    title: "What both do once both are sharp",
    action: "Adopt both sides' tactics",
  },
};

/** @param {import("../core/address.js").Visit} visit */
export function coachingScreen(visit) {
  const draw = async (/** @type {Api["Coaching"]} */ coaching) => {
    const { result, side, trials } = coaching;
    if (!result) return null;
    /** @type {Point[]} */
    const points = result.range ?? [
      { ...result.before, play: "as_written", changes: [], edits: [] },
      { ...result, ...result.after, play: "sharp_players" },
    ];
    const rates = points.map((point) => point.win_rate);
    const [low, high] = [Math.min(...rates), Math.max(...rates)].map((rate) => percent(rate, 0));
    return [
      verdictPanel(
        low === high ? `${side}: ${low}, whatever the tactics` : `${side}: ${low} to ${high}, by tactics`,
        result.text,
        studyButtons(writtenIn(result), { seed: result.confirming_seed, trials }, visit.signal),
        h("small", "with sharp players"),
      ),
      h("div.halves", winRates(side, points), casualties(side, points, writtenIn(result))),
      h(
        "div.halves",
        points.map((point) => changesPanel(coaching.id, point)),
      ),
      h(
        "p.muted",
        "A change's worth is what its makers lose without it, with the other changes kept. Changes can stand in for one another, so their worths need not add up to the whole gap.",
      ),
    ];
  };
  return jobScreen(visit, { jobs: "coachings", noun: "Coaching", draw, actions: () => null });
}

/** @param {Point} point */
function lookOf({ play }) {
  const { color } = PLAYS[play];
  return color === undefined ? undefined : tint(color);
}

/** @param {string} side @param {Point[]} points */
function winRates(side, points) {
  const rows = points.map((point) => rateBar(PLAYS[point.play].label, point, lookOf(point)));
  return stackedPanel(`Win rate of ${side}`, bars("Win rate by tactics", rows));
}

/** @param {string} side @param {Point[]} points @param {import("../simulate/written.js").Written} written */
function casualties(side, points, written) {
  const hasChips = troopsOf(written).some((troop) => troop.contestants.some((each) => each.chips));
  const rows = points.map((point) => ({
    label: PLAYS[point.play].label,
    value: point.any_down_rate,
    text: percent(point.any_down_rate),
    look: lookOf(point),
  }));
  return (
    rows.some((row) => row.value) &&
    stackedPanel(`${side}: someone ${hasChips ? "goes broke" : "ends down"}`, bars("Losses by tactics", rows))
  );
}

/** @param {string} id @param {Point} point */
function changesPanel(id, point) {
  const { title, action } = PLAYS[point.play];
  if (!title || !action) return null;
  // Edits keep stored characters and a stored world what they are, but fit only what was sent.
  const take = () => {
    const sent = sentWith(id);
    if (sent) return adopt(id, withEdits(sent, point.edits), "Put the tactics in. Each card shows its own.");
    return adopt(id, writtenIn(point), "Opened a copy with the tactics in. Everyone in it is a typed sheet.");
  };
  return panel(
    title,
    point.foe_changes
      ? [
          h("h3", "The players"),
          changeList(point.changes),
          h("h3", "The foes"),
          changeList(point.foe_changes),
        ]
      : changeList(point.changes),
    point.edits.length > 0 && h("div.actions.foot", button(action, take, { icon: "check" })),
  );
}

/** @param {Api["TacticChange"][]} changes */
function changeList(changes) {
  if (changes.length === 0) return h("p.muted", "No change that the coach tried gains more than luck would.");
  return h(
    "ul.listing",
    changes.map(({ text }) => h("li", text)),
  );
}
