// An action or a reaction. The form offers what the state's `awaiting` lists, and knows no rules of its own.

import { Problem } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { isGm, mayGiveRolls } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { CARD, diceBox, isRolled, tableRoll } from "../table/dice-box.js";
import { fold } from "../ui/blocks.js";
import { button, submitButton } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { form, standsFor } from "../ui/form.js";
import { payerField } from "./moves.js";
import { adviceButton } from "./advice.js";
import { delayButton, overruleField, reachOf } from "./overruling.js";
import { petitionDialog } from "./petitions.js";
import { firstPicks, picked, targetField } from "./targets.js";
import { plainNote, USUAL, usualWay, waysOf } from "./ways.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */
/** @typedef {import("./ways.js").Way} Way */
/** @typedef {import("./moves.js").Draft} Draft */

/** @type {import("./moves.js").MoveForm} */
export function moveForm(contest, awaiting, draft, done) {
  const { contestant: actor, alternatives } = awaiting;
  const isAction = awaiting.command === "act";
  const ways = waysOf(awaiting);
  const fields = new Fields(draft);
  const way = () => {
    const found = ways.find((each) => each.key === draft.attack);
    return found && { ...found, targets: reachOf(contest.state, found.targets, draft, actor) };
  };
  const [targets, details] = [h("div.targets"), h("div.stack")];
  const go = submitButton("", { icon: "die" });
  const verb = go.appendChild(h("span"));
  /** What follows the state, or the choices made elsewhere in the form. @type {({update: () => unknown} | false)[]} */
  let followers = [];
  const update = () => followers.forEach((each) => each && each.update());

  const aim = () => {
    const chosen = way();
    const field = chosen && isAction && targetField(contest, chosen, /** @type {any} */ (draft));
    followers[0] = field ?? false;
    fill(targets, field);
  };
  const draw = () => {
    const chosen = way();
    const { parts, boxes } = chosen
      ? detailsOf(contest, awaiting, chosen, fields, aim)
      : { parts: [], boxes: [] };
    followers = [false, ...boxes];
    aim();
    refill(details, parts);
    const roll = contest.state.ruleset === "cards" ? "Draw" : "Roll";
    const deed = isAction ? "act" : awaiting.clash && chosen?.label !== USUAL ? "strike back" : "react";
    fill(verb, chosen?.kind === "aid" ? `Use ${chosen.label}` : `${roll} to ${deed}`);
  };
  const choose = (/** @type {Way | undefined} */ chosen) => {
    draft.attack = chosen?.key;
    draft.picks = chosen ? firstPicks(contest.state, chosen, draft.picks ?? []) : [];
    draft.improvise ??= awaiting.max_improvise;
  };
  if (!draft.attack) choose(usualWay(ways, awaiting));
  draw();

  const options = ways.map(({ key, label, note }) => /** @type {const} */ ([key, label, note]));
  const choice = ways.some((each) => each.kind !== "plain") && fields.choice("attack", "With", options);
  if (choice) {
    standsFor(choice, () => (way()?.kind === "aid" ? "aid" : "attack"));
    choice.addEventListener("change", () => {
      choose(way());
      draw();
    });
  }
  const submit = () => {
    const chosen = way();
    if (!chosen)
      throw new Problem({ field: "attack", detail: "That move is no longer on offer. Choose another." });
    return contest.move(commandOf(contest, awaiting, chosen, draft), done);
  };
  const element = form(
    submit,
    choice || (awaiting.skill && ways.length > 0 && h("p.muted", `${plainNote(awaiting)}.`)),
    ways.length === 0 && h("p.muted", "Nobody is in reach."),
    targets,
    details,
    h(
      "div.actions.moves",
      ways.length > 0 && go,
      alternatives?.includes("pass") && button("Pass", () => contest.move({ type: "pass", actor }, done)),
      delayButton(contest, awaiting, done),
      alternatives?.includes("yield") &&
        button("Yield", () => yieldDialog(contest, actor), { kind: "quiet" }),
      isGm()
        ? adviceButton(contest, actor)
        : button("Petition", () => petitionDialog(contest, actor), { kind: "quiet" }),
    ),
  );
  element.addEventListener("input", update);
  return { element, update };
}

/**
 * What a way has a use for. The form shows just this, and the command says just this.
 * @param {LiveContest} contest @param {Api["Awaiting"]} awaiting @param {Way} way
 */
function needsOf({ state }, awaiting, way) {
  const isRoll = way.kind !== "aid" || Boolean(way.skill);
  const deals =
    state.ruleset === "dice" && Boolean(awaiting.attacks) && ["attack", "improvise"].includes(way.kind);
  return {
    improvise: way.kind === "improvise",
    roll: isRoll && mayGiveRolls(),
    die: isRoll && (awaiting.dice?.length ?? 0) > 1,
    effort: Boolean(way.payers),
    modifier: isRoll && isGm(),
    skill: isGm() && way.kind !== "aid" && way.kind !== "reputation",
    damage_dice: deals && awaiting.damage_dice !== "sheet",
    damage_roll: deals && mayGiveRolls(),
    heal_rolls: way.kind === "aid" && isRolled(way.dice ?? "") && mayGiveRolls(),
  };
}

/** @param {LiveContest} contest @param {Api["Awaiting"]} awaiting @param {Way} way @param {Draft} draft */
function diceOf({ state }, awaiting, way, draft) {
  return {
    roll: state.ruleset === "cards" ? CARD : (draft.die ?? awaiting.die ?? ""),
    effect: (way.kind !== "aid" && awaiting.damage_dice !== "sheet" && draft.damage_dice) || way.dice || "",
  };
}

/** @param {LiveContest} contest @param {Api["Awaiting"]} awaiting @param {Way} way @param {Fields} fields @param {() => void} onOverrule */
function detailsOf(contest, awaiting, way, fields, onOverrule) {
  const [needs, cast] = [needsOf(contest, awaiting, way), castOf(contest.state)];
  const dice = () => diceOf(contest, awaiting, way, fields.root);
  const rollLabel = dice().roll === CARD ? "The table's card" : "The table's roll";
  const roll = needs.roll && diceBox(fields, "roll", rollLabel, () => dice().roll);
  const damage =
    needs.damage_roll && diceBox(fields, "damage_roll", "The table's damage", () => dice().effect);
  const most = way.payers === awaiting.effort_from ? awaiting.max_effort : null;
  const healing = (/** @type {string} */ id) => {
    const box = diceBox(fields.at("heal_rolls"), id, `Healing for ${cast.name(id)}`, () => dice().effect);
    const update = () => (box.hidden = !fields.get("picks").includes(id));
    update();
    return Object.assign(box, { update });
  };
  const boxes = needs.heal_rolls ? way.targets.map(healing) : [];
  const usual = [
    needs.improvise &&
      fields.number("improvise", "Improvised damage", {
        hint: `up to ${awaiting.max_improvise}`,
        required: true,
      }),
    way.kind === "reputation" && fields.select("fame", "Famous for", plainOptions(awaiting.reputation ?? [])),
    needs.effort && fields.number("effort", "Effort", { placeholder: 0, hint: most ? `up to ${most}` : "" }),
    roll,
    boxes,
  ];
  const others = awaiting.dice?.filter((each) => each !== awaiting.die) ?? [];
  const rare = [
    needs.die && fields.select("die", "Die", [["", awaiting.die ?? ""], ...plainOptions(others)]),
    needs.effort && payerField(fields, way.payers),
    needs.damage_dice && fields.text("damage_dice", "Damage dice", { placeholder: way.dice ?? "Flat" }),
    damage,
    needs.modifier && fields.number("modifier", "Modifier", { placeholder: 0, signed: true }),
    needs.skill && fields.text("skill", "Another skill", { placeholder: "The usual" }),
  ];
  const flavor = fields.text("flavor", "In your words", { hint: "for the log" });
  const more = fold("More choices", h("div.fields", rare), overruleField(fields, onOverrule), flavor);
  return { parts: [h("div.choices", usual), more], boxes: [roll, damage, ...boxes] };
}

/** @param {LiveContest} contest @param {Api["Awaiting"]} awaiting @param {Way} way @param {Draft} draft */
function commandOf(contest, awaiting, way, draft) {
  const [needs, dice] = [needsOf(contest, awaiting, way), diceOf(contest, awaiting, way, draft)];
  /** @type {Record<string, unknown>} */
  const command = { type: awaiting.command, actor: awaiting.contestant, ...way.says, flavor: draft.flavor };
  if (awaiting.command === "act") Object.assign(command, picked(way, draft.picks));
  for (const key of /** @type {const} */ ([
    "improvise",
    "die",
    "effort",
    "modifier",
    "skill",
    "damage_dice",
  ])) {
    if (needs[key]) command[key] = draft[key];
  }
  command.overrule = draft.overrule;
  if (needs.effort) command.effort_from = draft.effort_from;
  if (way.kind === "reputation") command.skill = draft.fame ?? awaiting.reputation?.[0];
  if (needs.roll) command.roll = tableRoll(draft.roll, dice.roll, "roll");
  if (needs.damage_roll) {
    command.damage_roll = tableRoll(draft.damage_roll, dice.effect, "damage_roll");
    // Whoever rolled their own die to hit is asked for their own damage, once it has hit.
    if (draft.roll && !draft.damage_roll && isRolled(dice.effect)) command.ask_damage = true;
  }
  if (needs.heal_rolls) {
    const rolled = (/** @type {string} */ id) => [
      id,
      tableRoll(draft.heal_rolls?.[id], dice.effect, `heal_rolls.${id}`),
    ];
    command.heal_rolls = Object.fromEntries(way.targets.filter((id) => draft.picks.includes(id)).map(rolled));
  }
  return command;
}

/** @param {LiveContest} contest @param {string | null} actor */
export function yieldDialog(contest, actor) {
  formDialog(
    {
      title: `${castOf(contest.state).name(actor)} yields?`,
      action: "Yield",
      kind: "danger",
      submit: () => contest.move({ type: "yield", actor }),
    },
    h("p", "They give up or flee, and are out for the rest of the contest."),
  );
}
