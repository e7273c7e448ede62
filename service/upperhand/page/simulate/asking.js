// The panel in which a question is chosen and sent.

import { go } from "../core/address.js";
import { post, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { coalesced, debounced } from "../core/pacing.js";
import { fold } from "../ui/blocks.js";
import { submitButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { updateLive } from "../ui/live.js";
import { report } from "../ui/toast.js";
import { saveAsked } from "./draft.js";
import { Knobs } from "./knobs.js";
import { QUESTIONS } from "./questions.js";
import { isAdventure, rulesetOf } from "./written.js";

const TYPING_MS = 400;
const OF_A_DAY = {
  label: "How does the day go?",
  note: "Odds, and who is left at each scene",
  jobs: "adventures",
};

/**
 * Each question keeps what is typed for it, so nothing carries unseen into the next. `refresh` is for when the
 * set-up has changed.
 * @param {import("./draft.js").Draft} draft @param {import("../core/dom.js").Child} otherAction
 * @param {Api["World"] | undefined} world the set-up's, stored or written
 */
export function questionPanel(draft, otherAction, world) {
  const { setup, question: asked } = draft;
  const hasRoster = draft.roster?.ruleset === rulesetOf(setup);
  const questions = new Map(
    Object.entries(QUESTIONS)
      .filter(([, { needs }]) => hasRoster || needs !== "roster")
      .map(([kind, each]) => [
        kind,
        kind === "simulation" && isAdventure(setup) ? { ...each, ...OF_A_DAY } : each,
      ]),
  );
  if (!questions.has(asked.kind)) asked.kind = "simulation";
  const chosen = () => questions.get(asked.kind) ?? QUESTIONS.simulation;
  const knobs = new Knobs(setup);
  const details = h("div.stack");
  const run = submitButton("");

  // A set-up that is half typed has no knobs to tell, and says why when it is sent.
  const readKnobs = coalesced(async () => {
    if (chosen().needs !== "knobs") return;
    await knobs.read().catch((error) => error instanceof Problem || report(error));
    updateLive(details);
  });
  const draw = () => {
    const typed = new Fields((asked[asked.kind] ??= {}));
    const amounts = h(
      "div.fields.tight",
      typed.number("trials", "Trials", { placeholder: chosen().trials }),
      typed.number("seed", "Seed", { placeholder: "Random" }),
    );
    fill(details, chosen().fields(typed, draft, knobs, world), fold("Trials and seed", amounts));
    fill(run, chosen().action);
    void readKnobs();
  };
  const kinds = new Fields(asked).choice(
    "kind",
    "What do you want to know?",
    [...questions].map(([kind, { label, note }]) => [kind, label, note]),
  );
  kinds.addEventListener("change", draw);
  draw();

  const submit = async () => {
    const { jobs, request, needs } = chosen();
    const typed = asked[asked.kind];
    if (needs === "knobs") await knobs.read();
    const body = {
      name: setup.name,
      trials: typed.trials,
      seed: typed.seed,
      ...request(typed, draft, knobs),
    };
    const { id } = await post(`/v1/${jobs}`, body);
    saveAsked(draft, id);
    go(`/${jobs}/${id}`);
  };
  const element = h("div.panel.question", kinds, details, h("div.launch", run, otherAction));
  return { element, submit, refresh: debounced(TYPING_MS, readKnobs) };
}
