// What can be asked of a set-up, and the job that answers each question.

import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { storedPace } from "../results/table-time.js";
import { termsInWords, termsOf } from "../sheets/terms-form.js";
import { plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { live, withPlaceholder } from "../ui/live.js";
import { valuesBetween } from "./knobs.js";
import { sourceField, wishesOf, wishFields } from "./proposing.js";
import { rowsOf } from "./roster.js";
import { asRequest, isAdventure, rulesetOf, troopsOf } from "./written.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("../ui/fields.js").Fields} Fields */
/** @typedef {import("./knobs.js").Knobs} Knobs */
/**
 * @typedef {object} Question
 * @property {string} label
 * @property {string} note
 * @property {string} action
 * @property {string} jobs the collection that answers it
 * @property {string} trials what the server runs if no number is given
 * @property {"roster" | "knobs"} [needs]
 * @property {(asked: Fields, draft: Draft, knobs: Knobs, world?: Api["World"]) => import("../core/dom.js").Child} fields
 * @property {(typed: Record<string, any>, draft: Draft, knobs: Knobs) => object} request
 */

/** @type {Record<string, {aim: string, label: string, usual: number, only?: string}>} */
const MEASURES = {
  win_rate: { aim: "The chance to win", label: "Should win, %", usual: 70 },
  any_fell_rate: { aim: "Someone going down", label: "Someone down, %", usual: 25 },
  any_died_rate: { aim: "A hero dying", label: "A hero dies, %", usual: 5, only: "d20" },
  rounds: { aim: "The number of rounds", label: "Should last, rounds", usual: 4 },
};
const GRADES = ["easy", "medium", "hard", "deadly"];
const GROUPS = [1, 2, 3, 4, 5, 6, 7, 8];

/** @type {Record<string, Question>} */
export const QUESTIONS = {
  simulation: {
    label: "Who wins?",
    note: "Odds, length and casualties",
    action: "Simulate",
    jobs: "simulations",
    trials: "100,000",
    fields: () => null,
    request: (_, { setup }) => ({ ...asRequest(setup), minutes_per_exchange: storedPace() }),
  },
  proposal: {
    label: "What should they meet?",
    note: "Five encounters for the first side",
    action: "Propose encounters",
    jobs: "proposals",
    trials: "5,000 each",
    fields(asked, draft) {
      asked.root.measure ??= "hard";
      return [sourceField(asked, draft), aimFields(asked, draft, false), wishFields(asked, draft)];
    },
    request: (typed, draft) => ({
      ...wishesOf(typed, draft),
      ...aimOf(typed),
      minutes_per_exchange: storedPace(),
    }),
  },
  coaching: {
    label: "How much do tactics matter?",
    note: "With sharp players, and sharp foes",
    action: "Coach both sides",
    jobs: "coachings",
    trials: "20,000",
    fields: (asked, draft) => sideField(asked, draft),
    request: ({ side }, { setup }) => ({ ...asRequest(setup), side, range: true }),
  },
  balance: {
    label: "What makes it fair?",
    note: "Turn one number until it is",
    action: "Find the balance",
    jobs: "balances",
    trials: "100,000",
    needs: "knobs",
    fields: (asked, draft, knobs) => [
      knobs.field(asked, "Number to turn"),
      aimFields(asked, draft),
      asked.check("sharp", "Against sharp players"),
    ],
    request({ knob, side, sharp, ...typed }, { setup }, knobs) {
      return { ...asRequest(setup), knob: knobs.nameOf(knob), side, ...aimOf(typed), sharp };
    },
  },
  weighing: {
    label: "What does a point buy?",
    note: "Every trait, one point higher",
    action: "Weigh the points",
    jobs: "weighings",
    trials: "20,000",
    fields: (asked, draft) => sideField(asked, draft),
    request: ({ side }, { setup }) => ({ ...asRequest(setup), side }),
  },
  sweep: {
    label: "What if numbers change?",
    note: "A heat map of one or two",
    action: "Run the sweep",
    jobs: "batches",
    trials: "enough for ±1 point",
    needs: "knobs",
    fields(asked, _, knobs) {
      asked.root.sweep ??= [{}, {}];
      return ["Down the rows", "Across the columns"].map((label, index) => {
        const axis = asked.at("sweep").at(index);
        const end = (/** @type {"from" | "to"} */ key, /** @type {string} */ name) =>
          withPlaceholder(axis.number(key, name, { signed: true }), () =>
            index && !axis.get("knob") ? "" : knobs.ends(asked.root.sweep[index])[key],
          );
        const ends = h("div.fields.tight", end("from", "From"), end("to", "To"));
        return [knobs.field(axis, label, index > 0), standsFor(ends, () => axis.pathOf("values"))];
      });
    },
    request({ sweep: [rows, columns] }, { setup }, knobs) {
      if (!columns.knob && Object.keys(columns).length)
        throw new Problem({ field: "sweep[1].knob", detail: "Choose a number, or clear From and To." });
      const sweep = (columns.knob ? [rows, columns] : [rows]).map((axis, index) => ({
        knob: knobs.nameOf(axis.knob),
        values: valuesBetween(knobs.ends(axis), `sweep[${index}].to`),
      }));
      return { ...asRequest(setup), sweep };
    },
  },
  roster: {
    label: "Who is strongest?",
    note: "The roster, all against all",
    action: "Run the round robin",
    jobs: "batches",
    trials: "enough for ±1 point",
    needs: "roster",
    fields(asked, draft, _, world) {
      const own = asked.check("ownTerms", "Under this set-up's rules");
      live(own, () => (own.hidden = !termsInWords(draft.setup).length));
      return [own, termsLine(() => rosterTerms(draft, asked.get("ownTerms")), world)];
    },
    request: ({ ownTerms }, draft) => rosterRequest(draft, ownTerms),
  },
  party: {
    label: "How many can they take?",
    note: "The first side against each row",
    action: "Run the gauntlet",
    jobs: "batches",
    trials: "enough for ±1 point",
    needs: "roster",
    fields: (asked, draft, _, world) => [
      asked.list("counts", "In groups of", { placeholder: GROUPS.join(", ") }),
      termsLine(() => rosterTerms(draft, true), world),
    ],
    request: ({ counts = GROUPS }, draft) => ({
      ...rosterRequest(draft, true),
      party: troopsOf(draft.setup)[0].contestants,
      counts,
    }),
  },
};

/** A side that is renamed stays in sight until another is chosen. @param {Fields} asked @param {Draft} draft */
function sideField(asked, { setup }) {
  if (isAdventure(setup)) return null;
  return asked.select("side", "For", () => {
    const [first, ...rest] = troopsOf(setup).map((side) => side.name);
    return [["", first], ...plainOptions(rest)];
  });
}

/** Each aim keeps a target of its own. A proposal is for the first side, and has no aim of rounds. @param {Fields} asked @param {Draft} draft */
function aimFields(asked, draft, isBalance = true) {
  const side = () => isBalance && sideField(asked, draft);
  const aims = Object.entries(MEASURES)
    .filter(([, { only }]) => !only || only === rulesetOf(draft.setup))
    .filter(([key]) => isBalance || key !== "rounds")
    .map(([key, { aim }]) => /** @type {const} */ ([key, aim]));
  const grades = GRADES.map((grade) => /** @type {const} */ ([grade, `The grade: ${grade}`]));
  const row = h("div.fields.tight");
  const draw = () => {
    const measure = asked.get("measure") ?? "win_rate";
    if (GRADES.includes(measure)) return void fill(row, side());
    const { label, usual } = MEASURES[measure];
    const extras = { placeholder: usual, fraction: true, percent: measure !== "rounds" };
    const target = asked.at("targets").number(measure, label, extras);
    fill(
      row,
      side(),
      standsFor(target, () => "target"),
    );
  };
  const aim = asked.select("measure", "Aim at", [...aims, ...grades]);
  aim.addEventListener("input", draw);
  draw();
  return [aim, row];
}

/** The target that `aimFields` were given. @param {Record<string, any>} typed */
function aimOf({ measure = "win_rate", targets }) {
  if (GRADES.includes(measure)) return { target: measure };
  const wanted = targets?.[measure] ?? MEASURES[measure].usual;
  if (measure !== "rounds" && (wanted < 0 || wanted > 100))
    throw new Problem({ field: "target", detail: "Give a percentage from 0 to 100." });
  return { measure, target: measure === "rounds" ? wanted : wanted / 100 };
}

/** @param {() => object} terms @param {Api["World"]} [world] whose own terms hold where those are silent */
function termsLine(terms, world) {
  const line = h("small");
  return live(line, () => {
    const rules = termsInWords({ ...world?.terms, ...terms() }).join(" · ") || "the usual rules";
    fill(line, `Played under: ${rules}${world ? `, in ${world.name ?? "this set-up's world"}` : ""}.`);
  });
}

/** @param {Draft} draft @param {boolean} withOwn */
const rosterTerms = ({ setup, roster }, withOwn) => ({ ...(withOwn && termsOf(setup)), ...roster?.terms });

/** @param {Draft} draft @param {boolean} withOwn */
function rosterRequest(draft, withOwn) {
  const { setup, roster } = draft;
  return {
    name: roster?.name.slice(0, 100),
    roster: roster && rowsOf(roster),
    contest: { ruleset: setup.ruleset, world: setup.world, ...rosterTerms(draft, withOwn) },
  };
}
