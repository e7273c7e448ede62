// A turn in d20, one move at a time, and the answers that a move may wait for. `awaiting` says what is on offer.

import { Problem } from "../core/api.js";
import { fill, h, refill, uniqueId } from "../core/dom.js";
import { count, signed } from "../core/format.js";
import { isGm, mayGiveRolls } from "../core/session.js";
import { diceBox, isRolled, tableRoll } from "../table/dice-box.js";
import { fold } from "../ui/blocks.js";
import { button, submitButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { form, standsFor } from "../ui/form.js";
import { adviceButton } from "./advice.js";
import { yieldDialog } from "./move-form.js";
import { delayButton, overruleField, reachOf } from "./overruling.js";
import { firstPicks, picked, targetField } from "./targets.js";

/** @typedef {Partial<Api["AttackChoice"]> & Api["AidChoice"] & {kind: "attack" | "aid"}} Move */
/** @typedef {import("./moves.js").Draft} Draft */

const PARTS = { action: "Action", bonus: "Bonus action", free: "Free", legendary: "Legendary action" };

/** @type {import("./moves.js").MoveForm} */
export function turnForm(contest, awaiting, draft, done) {
  const { contestant: actor, legendary_left: legendary } = awaiting;
  /** @type {Move[]} */
  const moves = [
    ...(awaiting.attacks ?? []).map((move) => ({ ...move, kind: /** @type {const} */ ("attack") })),
    ...(awaiting.aids ?? []).map((move) => ({ ...move, kind: /** @type {const} */ ("aid") })),
  ];
  const fields = new Fields(draft);
  const move = () => moves.find(({ name }) => name === draft.move);
  const widened = (/** @type {Move} */ chosen) => ({
    ...chosen,
    targets: reachOf(contest.state, chosen.targets ?? [], draft, actor),
  });
  const [targets, details] = [h("div.targets"), h("div.stack")];
  const go = submitButton("", { icon: "die" });
  const verb = go.appendChild(h("span"));
  /** @type {(() => void) | undefined} */
  let updateTargets;

  const drawTargets = (/** @type {Move} */ chosen) => {
    const field = targetField(contest, wayOf(widened(chosen), draft), /** @type {any} */ (draft));
    updateTargets = field.update;
    fill(targets, field);
  };
  const draw = () => {
    const chosen = move();
    if (!chosen) return;
    drawTargets(chosen);
    refill(
      details,
      detailsOf(awaiting, chosen, fields, () => drawTargets(chosen)),
    );
    fill(verb, rolls(chosen) ? "Roll to hit" : `Use ${chosen.name}`);
  };
  const choose = (/** @type {Move | undefined} */ chosen) => {
    Object.assign(draft, { move: chosen?.name, level: undefined });
    draft.picks = chosen
      ? firstPicks(contest.state, wayOf({ ...chosen, bystanders: [] }, draft), draft.picks ?? [])
      : [];
    draw();
  };
  if (move()) draw();
  else choose(moves.find(({ name }) => name === awaiting.attack) ?? moves.at(0));

  const submit = () => {
    const chosen = move();
    if (!chosen) throw new Problem({ field: "attack", detail: "Choose a move." });
    return contest.move(commandOf(awaiting, widened(chosen), draft), done);
  };
  const end = typeof legendary === "number" ? "Take none" : "End the turn";
  const element = form(
    submit,
    standsFor(moveChoice(awaiting, moves, draft.move, choose), () => move()?.kind ?? "attack"),
    targets,
    details,
    h(
      "div.actions.moves",
      moves.length > 0 && go,
      button(end, () => contest.move({ type: "pass", actor }, done)),
      delayButton(contest, awaiting, done),
      button("Flee", () => yieldDialog(contest, actor), { kind: "quiet" }),
      isGm() && adviceButton(contest, actor),
    ),
  );
  return { element, update: () => updateTargets?.() };
}

/** @param {Move} move */
const rolls = (move) => typeof move.to_hit === "number";

/** One choice, grouped by the part of the turn that each move takes. @param {Api["Awaiting"]} awaiting @param {Move[]} moves @param {string} chosen @param {(move: Move) => void} choose */
function moveChoice({ actions_left }, moves, chosen, choose) {
  const name = uniqueId();
  const option = (/** @type {Move} */ move) =>
    h(
      "label.option",
      h("input", { type: "radio", name, checked: move.name === chosen, onchange: () => choose(move) }),
      h("span", move.name, h("small", noteOf(move))),
    );
  const groups = Object.entries(PARTS).map(([part, title]) => {
    const there = moves.filter(({ takes = "action" }) => takes === part);
    const legend = part === "action" && !actions_left ? "The rest of the action" : title;
    return there.length > 0 && h("fieldset.choice", h("legend", legend), h("div.options", there.map(option)));
  });
  return h("div.stack", groups);
}

/** @param {Move} move */
function noteOf({ to_hit, save, dc, dice, kind, inflicts, uses, cost, levels = [] }) {
  return [
    typeof to_hit === "number" && signed(to_hit),
    save && `DC ${dc} ${save}`,
    dice && (kind === "aid" ? `heals ${dice}` : dice),
    inflicts?.name,
    levels.length > 0 ? `slot ${levels[0]}` : uses && `${uses} left`,
    cost && `costs ${cost}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** How far a higher slot spreads a spell is the server's to say. @param {Move} move @param {Draft} draft @returns {import("./ways.js").Way} */
function wayOf({ name, kind, targets = [], max_targets: most = 1, spreads, bystanders = [] }, { level }) {
  const reach = [...new Set([...(targets ?? []), ...bystanders])];
  return {
    kind,
    key: name,
    label: name,
    says: { [kind]: name },
    targets: reach,
    most: bystanders.length || (spreads && level) ? reach.length : most,
  };
}

/** @param {Api["Awaiting"]} awaiting @param {Move} move @param {Fields} fields @param {() => void} onReach */
function detailsOf({ die }, move, fields, onReach) {
  const [lowest, ...higher] = move.levels ?? [];
  const slot =
    higher.length > 0 &&
    fields.select("level", "Slot", [
      ["", `Level ${lowest}`],
      ...higher.map((level) => /** @type {const} */ ([`${level}`, `Level ${level}`])),
    ]);
  if (slot) slot.addEventListener("change", onReach);
  const own = mayGiveRolls() && isRolled(move.dice ?? "");
  const table = [
    rolls(move) && mayGiveRolls() && diceBox(fields, "roll", "The table's roll", () => die ?? ""),
    own && move.kind === "aid" && diceBox(fields, "heal_roll", "The table's healing", () => move.dice ?? ""),
    own && move.kind === "attack" && !rolls(move) && fields.check("ask_damage", "The table rolls the damage"),
  ];
  const rulings = rolls(move) &&
    isGm() && [
      fields.select("edge", "Edge", [
        ["", "By the rules"],
        ["advantage", "Advantage"],
        ["disadvantage", "Disadvantage"],
      ]),
      fields.number("modifier", "Modifier", { placeholder: 0, signed: true }),
    ];
  return [
    h("div.choices", slot, table),
    rolls(move) && mayGiveRolls() && h("small", "With advantage or disadvantage, type both dice."),
    fold(
      "More choices",
      rulings && h("div.fields", rulings),
      overruleField(fields, onReach),
      fields.text("flavor", "In your words", { hint: "for the log" }),
    ),
  ];
}

/** It says only what the form shows for this move. @param {Api["Awaiting"]} awaiting @param {Move} move @param {Draft} draft */
function commandOf({ contestant: actor, die }, move, draft) {
  const way = wayOf(move, draft);
  const level = draft.level && Number(draft.level);
  const command = {
    type: "act",
    actor,
    ...way.says,
    ...picked(way, draft.picks),
    level,
    flavor: draft.flavor,
    overrule: draft.overrule,
  };
  if (move.kind === "aid")
    return {
      ...command,
      heal_roll: move.dice ? tableRoll(draft.heal_roll, move.dice, "heal_roll") : undefined,
    };
  if (!rolls(move)) return { ...command, ask_damage: draft.ask_damage };
  // Whoever rolls their own die to hit is asked for their own damage, once it has hit.
  const roll = tableRoll(draft.roll, die ?? "", "roll");
  return { ...command, roll, ask_damage: roll !== undefined, edge: draft.edge, modifier: draft.modifier };
}

/** A saving throw, or the offer of an ability. @type {import("./moves.js").MoveForm} */
export function answerForm(contest, { contestant: actor, save, edge, ability, die }, draft, done) {
  const answer = (/** @type {object} */ fields) => contest.move({ type: "react", actor, ...fields }, done);
  if (!save) {
    const choices = [
      submitButton(`Use ${ability}`, { icon: "bolt" }),
      button("Not now", () => answer({ use: false })),
    ];
    return {
      element: form(
        () => answer({ use: true }),
        h("div.actions.moves", choices, isGm() && adviceButton(contest, actor)),
      ),
    };
  }
  const element = form(
    () => answer({ roll: tableRoll(draft.roll, die ?? "", "roll"), overrule: draft.overrule }),
    edge && h("p", `With ${edge}: roll two dice.`),
    mayGiveRolls() &&
      h(
        "div.choices",
        diceBox(new Fields(draft), "roll", "The table's roll", () => die ?? ""),
      ),
    overruleField(new Fields(draft)),
    h("div.actions.moves", submitButton("Roll the save", { icon: "die" })),
  );
  return { element };
}

/** What someone is awaited for, to follow "to". @param {Api["Awaiting"]} awaiting */
export function d20Duty({ save, ability, legendary_left: left }) {
  if (save) return `make a ${save} save`;
  if (ability) return `decide on ${ability}`;
  return typeof left === "number" ? `take a legendary action, with ${count(left, "point")} left` : undefined;
}
