// Proposed encounters: who is in each, how it goes, and the way to simulate or play it.

import { h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { plainWords } from "../core/wording.js";
import { openSetup } from "../simulate/draft.js";
import { startContest } from "../simulate/start.js";
import { writtenIn } from "../simulate/written.js";
import { badge } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { studyButtons, verdictBadge, verdictPanel } from "./fights.js";
import { csvButton, jobScreen } from "./job.js";

/** @param {import("../core/address.js").Visit} visit */
export function proposalScreen(visit) {
  const draw = (/** @type {Api["Proposal"]} */ { result, trials }) =>
    result && [
      verdictPanel(result.reached ? "What they could meet" : "The nearest to your target", result.text),
      result.encounters.map((each) => card(each, { seed: result.confirmation_seed, trials }, visit.signal)),
    ];
  const actions = (/** @type {Api["Proposal"]} */ job) => job.result && csvButton("proposals", job);
  return jobScreen(visit, { jobs: "proposals", noun: "Proposal", draw, actions });
}

/** @param {Api["ProposedEncounter"]} encounter @param {{seed: number, trials: number}} dice @param {AbortSignal} signal */
function card(encounter, dice, signal) {
  const { name, verdict, contest } = encounter;
  const written = writtenIn(encounter);
  const died = verdict.any_died_rate ?? null;
  const unplayed = Object.entries(verdict.unplayed ?? {}).map(([who, what]) => `${who}: ${what.join(", ")}`);
  const open = () => openSetup(written, `Opened ${name}.`, { edited: true });
  return h(
    "section.panel.stack.encounter",
    h("h2", name),
    h(
      "div.badges",
      verdictBadge(verdict),
      !encounter.reached && badge("Off target", "warn"),
      badge(`They win ${percent(encounter.win_rate, 0)}`),
      badge(`Someone falls in ${percent(verdict.any_fell_rate ?? 0, 0)}`),
      died !== null && badge(`A hero dies in ${percent(died, 0)}`),
    ),
    h("p", plainWords(encounter.text)),
    unplayed.length > 0 && h("p.muted", `Not played: ${unplayed.join("; ")}.`),
    h(
      "div.actions",
      studyButtons(written, dice, signal)[0],
      button("Open the set-up", open, { icon: "edit" }),
      contest && button("Play it at the table", () => startContest(contest), { icon: "die" }),
    ),
  );
}
