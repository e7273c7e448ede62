// What a point buys: each small change to a sheet, by what it does to the win rate.

import { bars } from "../charts/bars.js";
import { h } from "../core/dom.js";
import { capital, count, percent, signed } from "../core/format.js";
import { writtenIn } from "../simulate/written.js";
import { fold, panel, tint } from "../ui/blocks.js";
import { studyButtons, verdictPanel } from "./fights.js";
import { csvButton, jobScreen } from "./job.js";

/** @type {Record<Api["Weight"]["kind"], string>} */
const TITLES = {
  point: "What a point buys",
  step: "Actions, targets, uses and conditions",
  die: "Other dice of the same worth",
  damage_dice: "Other dice of the same worth",
  effort: "Effort on each roll",
};
const SHOWN = 10;

/** @type {Record<string, string>} */
const PART_WORDS = { heals: "healing", tax: "fatigue" };
const OF_A_MOVE = /\.(damage|dice|heals|tax|uses|targets|recharge|difficulty|modifier|armor|rounds)$/;

/** `Bless.Blessed.modifier 2 to 3` is "Bless, Blessed modifier 2 to 3". @param {Api["Weight"]} weight */
function labelOf({ label, trait }) {
  const [ending, part] = OF_A_MOVE.exec(trait) ?? [];
  if (!ending) return capital(label);
  const move = trait.slice(0, -ending.length).replace(/\.(?=\S)/, ", ");
  return `${move} ${PART_WORDS[part] ?? part}${label.slice(trait.length)}`;
}

/** @param {import("../core/address.js").Visit} visit */
export function weighingScreen(visit) {
  const draw = (/** @type {Api["Weighing"]} */ { result, side, seed, trials }) => {
    if (!result) return null;
    const byTitle = Map.groupBy(
      result.weights.map((weight) => ({ ...weight, label: labelOf(weight) })),
      (weight) => TITLES[weight.kind],
    );
    // All panels have one scale, so that their bars compare.
    const ends = result.weights.flatMap((weight) => weight.interval);
    return [
      verdictPanel(
        `${side}: ${percent(result.win_rate)} as it stands`,
        result.weights.reduce(
          (text, weight) => text.replace(weight.label, () => labelOf(weight)),
          result.text,
        ),
        studyButtons(writtenIn(result), { seed, trials }, visit.signal),
      ),
      h(
        "div.halves",
        [...new Set(Object.values(TITLES))].map((title) => {
          const weights = byTitle.get(title);
          return weights && weightsPanel(title, weights, ends);
        }),
      ),
    ];
  };
  const actions = (/** @type {Api["Weighing"]} */ weighing) =>
    weighing.result && csvButton("weighings", weighing);
  return jobScreen(visit, { jobs: "weighings", noun: "Weighing", draw, actions });
}

/** @param {string} title @param {Api["Weight"][]} weights @param {number[]} ends of the scale */
function weightsPanel(title, weights, ends) {
  const isOnePerson = new Set(weights.map((weight) => weight.contestant)).size === 1;
  const row = (/** @type {Api["Weight"]} */ { contestant, label, change, interval, noise }) => ({
    label: isOnePerson ? label : [label, " ", h("small", contestant)],
    value: change,
    text: signed(100 * change, 1),
    note: `± ${(50 * (interval[1] - interval[0])).toFixed(1)}`,
    interval,
    look: noise ? undefined : tint(change > 0 ? 0 : 1),
  });
  const chart = (/** @type {string} */ name, /** @type {Api["Weight"][]} */ some) =>
    bars(name, some.map(row), Math.min(0, ...ends), Math.max(0, ...ends));
  const real = weights.filter((weight) => !weight.noise);
  const noise = weights.filter((weight) => weight.noise);
  return panel(
    title,
    h(
      "p.muted",
      real.length ? "The change in win rate, in percentage points." : "Nothing here stands out from luck.",
    ),
    real.length > 0 && chart(title, real.slice(0, SHOWN)),
    real.length > SHOWN && fold(`${real.length - SHOWN} more`, chart(`${title}: more`, real.slice(SHOWN))),
    noise.length > 0 &&
      fold(`${count(noise.length, "change")} no bigger than noise`, chart("Only noise", noise)),
  );
}
