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

/** @typedef {Record<Point["play"], {label: string, color?: number, title?: string, action?: string}>} Plays */

/** @param {Api["Coaching"]} coaching @returns {Plays} */
const playsOf = ({ coached, others }) => ({
  as_written: { label: "As written" },
  sharp_players: {
    label: `With sharp ${coached}`,
    color: 0,
    title: `What sharp ${coached} do`,
    action: "Adopt these tactics",
  },
  sharp_foes: {
    label: `With sharp ${others}`,
    color: 1,
    title: `What sharp ${others} do`,
    action: `Adopt the ${others}' tactics`,
  },
  both_sharp: {
    label: "With both sharp",
    color: 2,
    title: "What both do once both are sharp",
    action: "Adopt both sides' tactics",
  },
});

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
        h("small", `with sharp ${coaching.coached}`),
      ),
      h("div.halves", winRates(coaching, points), casualties(coaching, points, writtenIn(result))),
      h(
        "div.halves",
        points.map((point) => changesPanel(coaching, point)),
      ),
      h(
        "p.muted",
        "A change's worth is what its makers lose without it, with the other changes kept. Changes can stand in for one another, so their worths need not add up to the whole gap.",
      ),
    ];
  };
  return jobScreen(visit, { jobs: "coachings", noun: "Coaching", draw, actions: () => null });
}

/** @param {Api["Coaching"]} coaching @param {Point} point */
function lookOf(coaching, { play }) {
  const { label, color } = playsOf(coaching)[play];
  return { label, look: color === undefined ? undefined : tint(color) };
}

/** @param {Api["Coaching"]} coaching @param {Point[]} points */
function winRates(coaching, points) {
  const rows = points.map((point) => {
    const { label, look } = lookOf(coaching, point);
    return rateBar(label, point, look);
  });
  return stackedPanel(`Win rate of ${coaching.side}`, bars("Win rate by tactics", rows));
}

/** @param {Api["Coaching"]} coaching @param {Point[]} points @param {import("../simulate/written.js").Written} written */
function casualties(coaching, points, written) {
  const hasChips = troopsOf(written).some((troop) => troop.contestants.some((each) => each.chips));
  const rows = points.map((point) => ({
    ...lookOf(coaching, point),
    value: point.any_down_rate,
    text: percent(point.any_down_rate),
  }));
  return (
    rows.some((row) => row.value) &&
    stackedPanel(
      `${coaching.side}: someone ${hasChips ? "goes broke" : "ends down"}`,
      bars("Losses by tactics", rows),
    )
  );
}

/** @param {Api["Coaching"]} coaching @param {Point} point */
function changesPanel(coaching, point) {
  const { id, coached, others } = coaching;
  const { title, action } = playsOf(coaching)[point.play];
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
          h("h3", `The ${coached}`),
          changeList(point.changes),
          h("h3", `The ${others}`),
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
