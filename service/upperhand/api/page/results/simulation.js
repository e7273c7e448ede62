// A simulation's result: who wins, how long it takes, and who goes down.

import { bars, rateBar } from "../charts/bars.js";
import { histogram } from "../charts/histogram.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count, percent } from "../core/format.js";
import { editable, replaceDraft, storedDraft } from "../simulate/draft.js";
import { castOf } from "../table/cast.js";
import { dataTable, fold, panel, tint } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { fightButtons, verdictPanel } from "./fights.js";
import { isOver, jobScreen } from "./job.js";

/** @param {import("../core/address.js").Visit} visit */
export function simulationScreen(visit) {
  return jobScreen(visit, { jobs: "simulations", noun: "Simulation", draw, actions });
}

/** @param {Api["Simulation"]} simulation */
function actions({ id, trials_done }) {
  const open = async () => {
    const { events } = await get(`/v1/simulations/${id}/trials/0`, { query: { limit: 1 } });
    await replaceDraft({ setup: editable(events[0].setup) }, "Opened the set-up.");
  };
  return (
    trials_done > 0 && storedDraft()?.asked !== id && button("Open in the builder", open, { icon: "edit" })
  );
}

/** @param {Api["Simulation"]} simulation */
function draw(simulation) {
  const result = simulation.result ?? simulation.partial;
  if (!result) return null;
  const { verdict, notable, rounds } = result;
  const trial = (/** @type {string} */ label, /** @type {number} */ number) =>
    h("a", { href: `#/replay/simulations/${simulation.id}/trials/${number}` }, label);
  const title = `${capital(verdict.difficulty)} for ${verdict.side}`;
  const text = verdict.text.startsWith(`${title}: `)
    ? capital(verdict.text.slice(title.length + 2))
    : verdict.text;
  return [
    verdictPanel(
      title,
      text,
      isOver(simulation) &&
        fightButtons(() => ({ source: `simulations/${simulation.id}`, notable }), notable.upset !== null),
    ),
    h(
      "div.halves",
      panel(
        "Who wins",
        winRates(result),
        h("p.muted.foot", "Each range is the 95 % interval of the true rate."),
      ),
      panel(
        "How long it lasts",
        histogram(rounds, verdict.usual_rounds),
        h(
          "p.muted.foot",
          `Rounds: ${rounds.mean.toFixed(1)} on average. `,
          isOver(simulation) && [
            "Watch ",
            trial("the shortest", notable.shortest),
            " or ",
            trial("the longest", notable.longest),
            ".",
          ],
        ),
      ),
    ),
    casualties(result),
  ];
}

/** @param {Api["SimulationResult"]} result */
function winRates({ sides, draws }) {
  const drawRate = draws / sides.reduce((sum, side) => sum + side.wins, draws);
  const rows = sides.map((side, index) => rateBar(side.name, side, tint(index)));
  if (draws)
    rows.push({ label: "Draw", value: drawRate, text: percent(drawRate), note: count(draws, "trial") });
  const chart = bars("Win rates", rows);
  chart.classList.add("large");
  return chart;
}

/** @param {Api["SimulationResult"]} result */
function casualties(result) {
  const { contestants } = result;
  const cast = castOf(result);
  if (!contestants.some((each) => each.out_rate || each.damage_taken || each.fatigue)) return null;
  const rows = contestants.map(({ id, out_rate }) => ({
    label: cast.name(id),
    value: out_rate,
    text: percent(out_rate),
    look: cast.tint(id),
  }));
  const means = contestants.map((each) => [
    cast.name(each.id),
    ...[each.damage_dealt, each.damage_taken, each.fatigue].map((mean) => mean.toFixed(1)),
  ]);
  const table = dataTable("Damage and fatigue", ["Contestant", "Dealt", "Taken", "Fatigue"], means);
  return panel(
    "Who goes down",
    bars("Chance of going down", rows),
    fold("Damage and fatigue in an average fight", table),
  );
}
