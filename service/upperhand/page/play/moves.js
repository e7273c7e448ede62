// The short moves: initiative, a push, a damage roll, and letting tactics play on.

import { h } from "../core/dom.js";
import { isGm, mayGiveRolls, plays } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { diceBox, tableRoll } from "../table/dice-box.js";
import { fold } from "../ui/blocks.js";
import { button, submitButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { adviceButton } from "./advice.js";
import { overruleField } from "./overruling.js";

/** What has been typed for a move. It outlives the form, which is drawn again when the choices change. */
/** @typedef {Record<string, any>} Draft */
/**
 * `done` forgets the draft. `update` shows a change of state that leaves the choices as they are.
 * @typedef {(contest: import("./feed.js").LiveContest, awaiting: Api["Awaiting"], draft: Draft, done: () => void)
 *   => {element: HTMLElement, update?: () => void}} MoveForm
 */

/** A player enters their own. The game master starts the round, for whoever has not. @type {MoveForm} */
export function initiativeForm(contest, { rollers, entered }, draft, done) {
  const cast = castOf(contest.state);
  const fields = new Fields(draft).at("rolls");
  const own = Object.entries(rollers ?? {}).filter(([id]) => isGm() || plays(id));
  const boxes = mayGiveRolls() ? own.map(([id, die]) => diceBox(fields, id, cast.name(id), () => die)) : [];
  const submit = async () => {
    const rolls = Object.fromEntries(
      own.map(([id, die]) => [id, tableRoll(fields.get(id), die, `rolls.${id}`)]),
    );
    if (isGm()) return contest.move({ type: "initiative", rolls }, done);
    // Other players enter theirs meanwhile, so this is bound to no version.
    await contest.send({ type: "initiative", rolls, only: own.map(([id]) => id) }, done);
    contest.onMoved();
  };
  const grid = h("div.fields", boxes);
  const element = form(
    submit,
    entered &&
      h(
        "p.muted",
        `Entered so far: ${entered.map(cast.name).join(", ")}.`,
        isGm() && " The server rolls for the rest, unless you enter theirs.",
      ),
    boxes.length > 0 && (isGm() ? fold("Use the table's own rolls", grid) : grid),
    h("div.actions.moves", submitButton("Roll initiative", { icon: "die" })),
  );
  return { element };
}

/** @type {MoveForm} */
export function pushForm(contest, awaiting, draft, done) {
  const { contestant: actor } = awaiting;
  const [behind, most] = [awaiting.behind ?? 0, awaiting.max_effort ?? 0];
  draft.points ??= behind < most ? behind + 1 : undefined;
  const fields = new Fields(draft);
  const push = (/** @type {object} */ choices) => contest.move({ type: "push", actor, ...choices }, done);
  const element = form(
    () => push(draft),
    h(
      "p.muted",
      behind ? `Behind by ${behind}. ` : "Level. ",
      "Each point raises the roll by one, and is paid as fatigue.",
    ),
    h(
      "div.fields",
      fields.number("points", "Points", { hint: `up to ${most}`, required: true }),
      payerField(fields, awaiting.effort_from),
    ),
    h(
      "div.actions.moves",
      submitButton("Push", { icon: "bolt" }),
      button("Let it stand", () => push({ points: 0 })),
      isGm() && adviceButton(contest, actor),
    ),
  );
  return { element };
}

/** @type {MoveForm} */
export function damageForm(contest, { contestant: actor, attack, targets, die }, draft, done) {
  const dice = die ?? "";
  const element = form(
    () =>
      contest.move(
        { type: "damage", actor, roll: tableRoll(draft.roll, dice, "roll"), overrule: draft.overrule },
        done,
      ),
    h("p", `${attack ?? "The blow"} hits ${castOf(contest.state).name(targets?.[0])}. Roll ${dice}.`),
    mayGiveRolls() &&
      h(
        "div.choices",
        diceBox(new Fields(draft), "roll", "The table's damage", () => dice),
      ),
    overruleField(new Fields(draft)),
    h("div.actions.moves", submitButton("Deal the damage", { icon: "die" })),
  );
  return { element };
}

/** @type {MoveForm} */
export function playOnForm(contest, awaiting) {
  const until = awaiting.until?.includes("needed") ? "needed" : "exchange";
  if (until !== "needed" && !isGm()) return { element: h("p.muted", "The game master will play on.") };
  const playOn = () => contest.move({ type: "auto", until });
  return { element: h("div.actions.moves", button("Play on", playOn, { icon: "play", kind: "primary" })) };
}

/** @param {Fields} fields @param {Record<string, number> | null | undefined} offered */
export function payerField(fields, offered) {
  const payers = Object.entries(offered ?? {}).filter(([, most]) => most > 0);
  const options = payers.map(([name, most]) => /** @type {const} */ ([name, `${name}, up to ${most}`]));
  return fields.select("effort_from", "Paid from", [["", "The usual"], ...options]);
}
