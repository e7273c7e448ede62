// What can happen to a character between contests.

import { get, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { powerTerms } from "../sheets/sheet-form.js";
import { CARD, diceBox, tableRoll } from "../table/dice-box.js";
import { panel } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { formDialog, openDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { live } from "../ui/live.js";
import { amendTool } from "./amend.js";
import { d20Tools } from "./d20-tools.js";
import { travelTool } from "./travel.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {import("./character.js").Stored} Stored */
/**
 * A dialog that edits `typed`, and sends it or the `command` that is made of it.
 * @typedef {object} Tool
 * @property {Record<string, any>} typed
 * @property {(fields: Fields) => Child | Promise<Child>} body
 * @property {(typed: Record<string, any>, latest: Api["CharacterState"]) => object} [command]
 * @property {(field: string) => string} [fieldOf] where a field of the command is in the form
 * @property {(refusal: Problem) => void} [onRefusal]
 * @property {boolean} [isBound] it holds only for the version that the user has seen
 */

/** @param {Stored} stored */
export function characterTools(stored) {
  const { state: character } = stored;
  const open = async (/** @type {string} */ label, /** @type {Tool} */ tool) => {
    const typed = structuredClone(tool.typed);
    const fields = new Fields(typed);
    // The screen may learn of a change behind the dialog, which the user has yet to be told of.
    let seen = stored.state.version;
    const submit = async () => {
      const bound = tool.isBound && { expected_version: seen };
      try {
        await stored.send({ ...(tool.command?.(typed, stored.state) ?? typed), ...bound });
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (error.code === "stale_version") seen = stored.state.version;
        tool.onRefusal?.(error);
        error.faults = error.faults.map(({ field, detail }) => ({
          field: tool.fieldOf?.(field) ?? field,
          detail: detail.replace(`${field}: `, ""),
        }));
        throw error;
      }
    };
    const reason = fields.text("reason", "Reason", { hint: "for the history" });
    formDialog(
      { title: `${label}: ${character.name}`, action: label, submit },
      await tool.body(fields),
      reason,
    );
  };
  const buttons = Object.entries(toolsFor(character)).map(([label, tool]) =>
    button(label, () => open(label, tool)),
  );
  const undo = button("Undo", () => undoDialog(stored), { icon: "undo", kind: "quiet" });
  return panel("Between contests", h("div.actions", buttons, undo));
}

/** @param {Stored} stored */
async function undoDialog({ path, send }) {
  /** @type {Api["Undoable"]} */
  const { command, text, version } = await get(`${path}/undo`);
  if (!command) return openDialog("Nothing to take back", h("p", text));
  const submit = () => send({ type: "undo", expected_version: version });
  formDialog({ title: "Take this back?", action: "Take it back", submit }, h("p", text));
}

/** @param {Api["CharacterState"]} character @returns {Record<string, Tool>} */
function toolsFor(character) {
  if (character.ruleset === "d20") return d20Tools(character);
  const { sheet, ruleset, tracks, damage, fatigue } = character;
  const suggest = Object.keys({ ...sheet.skills, ...sheet.qualities, ...sheet.powers, ...sheet.attributes });
  const harmable = Object.keys(tracks ?? { ...sheet.attributes, ...sheet.skills });
  const vital = character.vitals?.[0] ?? harmable[0];
  const hurt = Object.keys({ ...damage, ...fatigue }).find((trait) => harmable.includes(trait));
  const die = character.die ?? CARD;
  const daily = Object.keys(character.uses_left).map((name) => `Uses of ${name}`);
  const dailyUse = (/** @type {string} */ option) => Object.keys(character.uses_left)[daily.indexOf(option)];
  /** @param {Fields} fields @param {() => string} path @param {string[]} [others] */
  const amount = (fields, path, others = []) =>
    standsFor(
      h(
        "div.fields",
        fields.select("trait", "Trait", plainOptions([...harmable, ...others])),
        fields.number("amount", "Points", { required: true }),
      ),
      path,
    );
  const untried = slipGuard("skill", (skill) => `Roll ${skill} all the same, with no bonus`);

  return {
    Rest: restTool(),
    Grow: growTool(character, suggest),
    Hurt: {
      typed: { trait: vital, amount: 1, kind: "damage" },
      body: (fields) => [
        fields.choice("kind", "As", [
          ["damage", "Damage"],
          ["fatigue", "Fatigue"],
        ]),
        amount(fields, () => fields.get("kind")),
      ],
      command: ({ kind, trait, amount, reason }) => ({ type: "hurt", [kind]: { [trait]: amount }, reason }),
    },
    Heal: {
      typed: { trait: hurt ?? vital, amount: 1 },
      body: (fields) => [
        amount(fields, () => (dailyUse(fields.get("trait")) ? "uses" : "points"), daily),
        fields.check("all", "Heal everything instead"),
      ],
      command: ({ all, trait, amount, reason }) => {
        const use = dailyUse(trait);
        const given = use ? { uses: { [use]: amount } } : { points: { [trait]: amount } };
        return { type: "heal", reason, ...(all ? { all } : given) };
      },
    },
    Check: {
      typed: { type: "check" },
      body: (fields) => [
        h(
          "div.fields",
          untried.field(fields, "Skill", suggest),
          fields.number("difficulty", "Difficulty", { placeholder: 0, hint: "+ is easier", signed: true }),
          ruleset === "dice" && fields.number("effort", "Effort", { placeholder: 0 }),
          diceBox(fields, "roll", "The table's roll", () => die),
        ),
        untried.question,
      ],
      command: (typed) => ({
        ...typed,
        new_trait: Boolean(typed.new_trait),
        roll: tableRoll(typed.roll, die, "roll"),
      }),
      onRefusal: untried.onRefusal,
    },
    Amend: amendTool(character),
    Travel: travelTool(character),
  };
}

/** @returns {Tool} */
function restTool() {
  return {
    typed: { kind: "days", days: 1, percent: 20 },
    body: (fields) => {
      const slot = h("div");
      const kind = fields.choice("kind", "How long", [
        ["days", "Whole days", "Daily uses come back"],
        ["percent", "A breather", "A share of their endurance"],
      ]);
      const draw = () =>
        fill(
          slot,
          fields.get("kind") === "days"
            ? fields.number("days", "Days", { required: true })
            : fields.number("percent", "Percent", { required: true, percent: true }),
        );
      kind.addEventListener("change", draw);
      draw();
      return [kind, slot];
    },
    command: (typed) => ({ type: "rest", [typed.kind]: typed[typed.kind], reason: typed.reason }),
  };
}

/** @param {Api["CharacterState"]} character @param {string[]} suggest @returns {Tool} */
function growTool({ ruleset }, suggest) {
  const guard = slipGuard(
    "trait",
    (trait) => `Add ${trait} as a new ${ruleset === "dice" ? "skill" : "trait"}`,
  );
  return {
    typed: { type: "award", points: 1 },
    body: (fields) => {
      const trait = guard.field(fields, "Trait", suggest);
      const terms = h("div.fields", ruleset === "cards" && powerTerms(fields.at("power")));
      return [
        fields.choice("type", "How", [
          ["award", "Award it now"],
          ["petition", "Petition for it"],
        ]),
        h("div.fields", trait, fields.number("points", "Points", { required: true })),
        guard.question,
        ruleset === "cards" && fields.check("isPower", "It is a new power"),
        live(terms, () => (terms.hidden = !fields.get("isPower"))),
      ];
    },
    command: ({ isPower, power, new_trait, reason, ...rest }) => ({
      ...rest,
      new_trait: Boolean(new_trait || isPower),
      power: isPower && (power ?? {}),
      [rest.type === "petition" ? "argument" : "reason"]: reason,
    }),
    onRefusal: guard.onRefusal,
  };
}

/**
 * A name that is not on the sheet may be a slip, so it is used only once that is confirmed.
 * @param {string} key its field @param {(name: string) => string} confirmation
 */
function slipGuard(key, confirmation) {
  const question = h("div");
  /** @type {Fields} */
  let form;
  const field = (
    /** @type {Fields} */ fields,
    /** @type {string} */ label,
    /** @type {string[]} */ suggest,
  ) => {
    form = fields;
    const made = fields.text(key, label, { suggest, required: true });
    made.addEventListener("input", () => {
      fields.set("new_trait", undefined);
      fill(question);
    });
    fill(question);
    return made;
  };
  const onRefusal = (/** @type {Problem} */ refusal) => {
    if (refusal.code !== "new_trait") return;
    const name = form.get(key);
    const guess = /did you mean (.+?)\?/i.exec(refusal.message)?.[0];
    refusal.faults = [{ field: key, detail: `${name} is not on the sheet${guess ? `; ${guess}` : "."}` }];
    fill(question, form.check("new_trait", confirmation(name)));
  };
  return { field, question, onRefusal };
}
