// Simulating the selected tokens. The odds go in a dialog, because even a whisper reaches every browser.

import { Refusal, notify, request } from "./api.js";
import { element, row } from "./dom.js";
import { selection, setupOf } from "./setup.js";

const WAIT_SECONDS = 25;
const MOST_WAITS = 12;

export async function simulate() {
  let simulation = await request("simulations", { body: { contest: await setupOf(selection()) } });
  simulation.warnings.forEach((warning) => notify("warn", warning));
  for (let waits = 0; waits < MOST_WAITS && ["queued", "running"].includes(simulation.status); waits++) {
    simulation = await request(`simulations/${simulation.id}?wait=${WAIT_SECONDS}`);
  }
  const { id, status, error, result, trials_done: trials } = simulation;
  if (!result) throw new Refusal(error ?? `Simulation ${id} has no result: it is ${status}.`);
  await foundry.applications.api.DialogV2.prompt({
    window: { title: "Upperhand: odds" },
    content: element("div", {}, odds(trials, result)),
    ok: { label: "Close" },
  });
}

function odds(trials, { sides, verdict }) {
  const percent = (rate) => `${(100 * rate).toFixed(1)} %`;
  return element(
    "div",
    { className: "upperhand-odds" },
    element(
      "table",
      {},
      element("caption", {}, `${trials.toLocaleString()} trials`),
      row("th", "Side", "Wins", "Someone is left down"),
      ...sides.map((side) => row("td", side.name, percent(side.win_rate), percent(side.any_down_rate))),
    ),
    element("p", {}, verdict.text),
    verdict.warning && element("p", {}, verdict.warning),
  );
}
