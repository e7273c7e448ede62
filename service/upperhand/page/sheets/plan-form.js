// A plan: lines that read as sentences, in the order in which they are tried.

import { fill, h } from "../core/dom.js";
import { listed } from "../core/format.js";
import { iconButton } from "../ui/buttons.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { reveal, standsFor } from "../ui/form.js";
import { announceChange, listRows } from "../ui/rows.js";

/** @typedef {import("../ui/fields.js").Option} Option */
/** The names that a plan may use. @typedef {Record<"moves" | "people" | "conditions", () => string[]>} Names */
/** @typedef {{label: string, clause: (value: any) => string, names?: keyof Names, percent?: boolean}} Test */

/** No move has this name, since names are trimmed. */
const FLEE = " flee";

/** @type {Record<string, Test>} */
const TESTS = {
  foes_at_least: {
    label: "Foes standing, at least",
    clause: (n) => `at least ${n} ${n === 1 ? "foe stands" : "foes stand"}`,
  },
  allies_at_most: {
    label: "Own side standing, at most",
    clause: (n) => (n === 1 ? "they stand alone" : `at most ${n} of their side stand`),
  },
  self_at_most: {
    label: "Own health at most, %",
    clause: (n) => `they have at most ${n} % left`,
    percent: true,
  },
  from_round: { label: "From round", clause: (n) => `it is round ${n} or later` },
  to_round: { label: "Up to round", clause: (n) => `it is round ${n}${n === 1 ? "" : " or earlier"}` },
  out: { label: "Once this one is out", clause: (who) => `${who} is out`, names: "people" },
  target_is: { label: "Target is", clause: (who) => `the target is ${who}`, names: "people" },
  target_has: { label: "Target has", clause: (what) => `the target has ${what}`, names: "conditions" },
  target_lacks: { label: "Target lacks", clause: (what) => `the target lacks ${what}`, names: "conditions" },
  target_at_most: {
    label: "Target's health at most, %",
    clause: (n) => `the target has at most ${n} % left`,
    percent: true,
  },
  target_at_least: {
    label: "Target's health at least, %",
    clause: (n) => `the target has at least ${n} % left`,
    percent: true,
  },
};

/** @type {Option[]} */
export const AIMS = [
  ["", "The usual"],
  ["weakest", "The weakest"],
  ["strongest", "The strongest"],
  ["random", "Anyone"],
];

/** "Breath, when at least 3 foes stand". @param {Api["PlanLine"]} line */
export function planSentence({ use, flee, target, when }) {
  const aim = target ? ` on ${AIMS.find(([value]) => value === target)?.[1].toLowerCase() ?? target}` : "";
  const clauses = Object.entries(when ?? {}).flatMap(([test, value]) => TESTS[test]?.clause(value) ?? []);
  return `${flee ? "Flee" : (use ?? "No move")}${aim}${clauses.length ? `, when ${listed(clauses)}` : ""}`;
}

/** @param {Fields} tactics @param {Names} names */
export function planForm(tactics, names) {
  const rows = listRows(tactics, "plan", {
    title: "Plan",
    noun: "plan line",
    ordered: true,
    blank: () => (names.moves().length ? { use: names.moves()[0] } : { flee: true }),
    cells: (line) => lineForm(line, names),
    say: planSentence,
  });
  rows.classList.add("plan");
  rows.append(h("small", "They take the first line that applies. Moves that no line names come after."));
  return rows;
}

/** @param {Fields} line @param {Names} names */
function lineForm(line, names) {
  const chosen = new Fields({ use: line.get("flee") ? FLEE : line.get("use") }, line.path);
  const move = chosen.select("use", "Move", () => [...plainOptions(names.moves()), [FLEE, "Flee"]]);
  const aim = line.select("target", "On", AIMS);
  aim.hidden = Boolean(line.get("flee") && !line.get("target"));
  move.addEventListener("input", () => {
    const flees = chosen.get("use") === FLEE;
    line.set("use", flees ? undefined : chosen.get("use"));
    line.set("flee", flees || undefined);
    aim.hidden = flees && !line.get("target");
  });
  const sentence = h("span", planSentence(line.root));
  return h(
    "details.fold.plan-line",
    { oninput: () => fill(sentence, planSentence(line.root)) },
    h("summary", sentence),
    h("div.stack", h("div.fields.tight", move, aim), testsForm(line, names)),
  );
}

/** Only the tests that the line has, and a menu of the rest. @param {Fields} line @param {Names} names */
function testsForm(line, names) {
  const when = line.at("when");
  const shown = new Set(Object.keys(line.get("when") ?? {}).filter((key) => key in TESTS));
  const row = (/** @type {string} */ key) => {
    const { label, percent, names: kind } = TESTS[key];
    const drop = () => {
      shown.delete(key);
      when.set(key, undefined);
      made.remove();
      offer();
      menu.focus();
      announceChange(rows);
    };
    const field = kind
      ? when.text(key, label, { required: true, suggest: names[kind] })
      : when.number(key, label, { required: true, percent });
    const made = h("div.row.test", field, iconButton("close", `Remove the test: ${label}`, drop));
    return made;
  };
  const offer = () =>
    fill(
      menu,
      h("option", { value: "" }, shown.size ? "And when…" : "Only when…"),
      Object.entries(TESTS).map(([value, { label }]) => !shown.has(value) && h("option", { value }, label)),
    );
  const onchange = () => {
    shown.add(menu.value);
    reveal(rows.appendChild(row(menu.value)), "nearest");
    offer();
  };
  const menu = h("select", { "aria-label": "Add a test", onchange });
  const rows = h("div.rows", [...shown].map(row));
  offer();
  return standsFor(h("div.stack", rows, menu), when.path);
}
