// What can be asked of a set-up, and the job that answers each question.

import { go } from "../core/address.js";
import { post, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { debounced } from "../core/pacing.js";
import { attributesIn } from "../sheets/traits.js";
import { fold } from "../ui/blocks.js";
import { submitButton } from "../ui/buttons.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { rulesetOf, saveDraft } from "./draft.js";

/** @typedef {import("./draft.js").Draft} Draft */
/**
 * @typedef {object} Question
 * @property {string} label
 * @property {string} note
 * @property {string} action
 * @property {string} jobs the collection that answers it
 * @property {string} trials what the server runs if no number is given
 * @property {(asked: Fields, draft: Draft) => import("../core/dom.js").Child} fields
 * @property {(draft: Draft) => object} request
 */

const TYPING_MS = 300;
const SWEEP_VALUES = 256;

/** @type {Record<string, Question>} */
const QUESTIONS = {
  simulation: {
    label: "Who wins?",
    note: "Odds, length and casualties",
    action: "Simulate",
    jobs: "simulations",
    trials: "100,000",
    fields: () => null,
    request: ({ setup }) => ({ contest: setup }),
  },
  balance: {
    label: "What makes it fair?",
    note: "Turn one number to a win rate",
    action: "Find the balance",
    jobs: "balances",
    trials: "100,000",
    fields: (asked, { setup }) => [
      asked.text("knob", "Number to turn", { suggest: knobsOf(setup), placeholder: knobsOf(setup)[0] }),
      h(
        "div.fields.tight",
        sideField(asked, setup),
        asked.number("target", "Should win, %", { placeholder: 70 }),
      ),
    ],
    request: ({ setup, question: { knob, side, target = 70 } }) => {
      if (target < 0 || target > 100)
        throw new Problem({ field: "target", detail: "Give a percentage from 0 to 100." });
      return { contest: setup, knob: knob ?? knobsOf(setup)[0], side, target: target / 100 };
    },
  },
  weighing: {
    label: "What does a point buy?",
    note: "Every trait, one point higher",
    action: "Weigh the points",
    jobs: "weighings",
    trials: "20,000",
    fields: (asked, { setup }) => sideField(asked, setup),
    request: ({ setup, question }) => ({ contest: setup, side: question.side }),
  },
  sweep: {
    label: "What if numbers change?",
    note: "A heat map of one or two",
    action: "Run the sweep",
    jobs: "batches",
    trials: "10,000 each",
    fields: (asked, { setup, question }) => {
      question.sweep ??= [{}, {}];
      const suggest = knobsOf(setup);
      return ["Down the rows", "Across the columns"].map((label, index) => {
        const axis = asked.at("sweep").at(index);
        return [
          axis.text("knob", label, { suggest, placeholder: index ? "Nothing" : suggest[0] }),
          h(
            "div.fields.tight",
            axis.number("from", "From", { placeholder: 1 }),
            axis.number("to", "To", { placeholder: 8 }),
          ),
        ];
      });
    },
    request: ({
      setup,
      question: {
        sweep: [rows, columns],
      },
    }) => ({
      contest: setup,
      sweep: [{ knob: knobsOf(setup)[0], ...rows }, columns].filter((axis) => axis.knob).map(sweepAxis),
    }),
  },
  roster: {
    label: "Who is strongest?",
    note: "The roster, all against all",
    action: "Run the round robin",
    jobs: "batches",
    trials: "10,000 each",
    fields: () => null,
    request: (draft) => rosterRequest(draft),
  },
  party: {
    label: "How many can they take?",
    note: "The first side against each row",
    action: "Run the gauntlet",
    jobs: "batches",
    trials: "10,000 each",
    fields: (asked) => asked.list("counts", "In groups of", { placeholder: "1, 2, 3, 4, 6, 8" }),
    request: (draft) => ({
      ...rosterRequest(draft),
      party: draft.setup.sides[0].contestants,
      counts: draft.question.counts ?? [1, 2, 3, 4, 6, 8],
    }),
  },
};

/** `refresh` brings the offered sides and numbers up to date. @param {Draft} draft @param {HTMLElement} otherAction */
export function questionPanel(draft, otherAction) {
  const asked = new Fields(draft.question);
  const hasRoster = draft.roster?.ruleset === rulesetOf(draft.setup);
  const offered = Object.entries(QUESTIONS).filter(
    ([kind]) => hasRoster || !["roster", "party"].includes(kind),
  );
  if (!offered.some(([kind]) => kind === draft.question.kind)) draft.question.kind = "simulation";
  const details = h("div.stack");
  const run = submitButton("");
  const draw = () => {
    const question = QUESTIONS[draft.question.kind];
    const amounts = [
      asked.number("trials", "Trials", { placeholder: question.trials }),
      asked.number("seed", "Seed", { placeholder: "Random" }),
    ];
    fill(details, question.fields(asked, draft), fold("Trials and seed", h("div.fields.tight", amounts)));
    fill(run, question.action);
  };
  const kinds = asked.choice(
    "kind",
    "What do you want to know?",
    offered.map(([kind, { label, note }]) => [kind, label, note]),
  );
  kinds.addEventListener("change", draw);
  draw();
  const refresh = debounced(TYPING_MS, () => details.contains(document.activeElement) || draw());
  return { element: h("div.panel.question", kinds, details, h("div.launch", run, otherAction)), refresh };
}

/** @param {Draft} draft */
export async function submitQuestion(draft) {
  const { kind, trials, seed } = draft.question;
  const { jobs, request } = QUESTIONS[kind];
  const { id } = await post(`/v1/${jobs}`, { name: draft.setup.name, trials, seed, ...request(draft) });
  saveDraft({ ...draft, asked: id });
  go(`/${jobs}/${id}`);
}

/** @param {Fields} asked @param {Api["Setup"]} setup */
function sideField(asked, setup) {
  const names = setup.sides.map((side, index) => side.name ?? `Side ${index + 1}`);
  if (!names.includes(asked.get("side"))) asked.set("side", undefined);
  return asked.select("side", "For", plainOptions(names));
}

/** @param {Draft} draft */
function rosterRequest({ setup, roster }) {
  return {
    name: roster?.name.slice(0, 100),
    roster: roster?.characters,
    contest: { ...setup, name: undefined, sides: undefined },
  };
}

/** @param {{knob: string, from?: number, to?: number}} axis @param {number} index */
function sweepAxis({ knob, from = 1, to = 8 }, index) {
  const length = to - from + 1;
  if (length < 1 || length > SWEEP_VALUES) {
    throw new Problem({
      field: `sweep[${index}].to`,
      detail: `Give a number from ${from} to ${from + SWEEP_VALUES - 1}.`,
    });
  }
  return { knob, values: Array.from({ length }, (_, step) => from + step) };
}

/** Numbers to suggest, the last side's first. The server knows more. @param {Api["Setup"]} setup */
function knobsOf(setup) {
  const world = typeof setup.world === "object" ? (setup.world ?? undefined) : undefined;
  const attributes = rulesetOf(setup) === "dice" ? attributesIn(world) : [];
  const own = setup.sides.flatMap((side, sideIndex) =>
    side.contestants.map((sheet, index) => {
      const traits = Object.keys({ ...sheet.skills, ...sheet.qualities, ...sheet.powers });
      const damage = (sheet.attacks ?? []).map((attack) => `${attack.name ?? "Attack"}.damage`);
      const who = sheet.name ?? `sides[${sideIndex}].contestants[${index}]`;
      return ["count", ...traits, ...damage, "armor", ...attributes].map((what) => `${who}.${what}`);
    }),
  );
  return own.reverse().flat();
}
