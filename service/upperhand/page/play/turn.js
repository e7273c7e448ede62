// Whose turn it is, and for those who may take it, what they can do.

import { fill, h, redraw } from "../core/dom.js";
import { count, outcomeText } from "../core/format.js";
import { holdPressesOn } from "../core/gestures.js";
import { isGm, mayWrite, me, plays } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { standing } from "../table/exchange.js";
import { notice, warnings } from "../ui/blocks.js";
import { Fields } from "../ui/fields.js";
import { clockLine } from "./clock.js";
import { answerForm, d20Duty, turnForm } from "./d20-turn.js";
import { moveDrafts } from "./drafts.js";
import { ending } from "./ending.js";
import { moveForm } from "./move-form.js";
import { damageForm, initiativeForm, playOnForm, pushForm } from "./moves.js";
import { petitionList } from "./petitions.js";
import { atTheTable } from "./refusals.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

const MOST_NAMED = 4;
const ASIDES = ["note", "adjust", "contest_adjusted", "join"];
/** @type {Record<string, import("./moves.js").MoveForm>} */
const FORMS = {
  initiative: initiativeForm,
  act: moveForm,
  react: moveForm,
  push: pushForm,
  damage: damageForm,
  auto: playOnForm,
};
/** @type {typeof FORMS} */
const D20_FORMS = { ...FORMS, act: turnForm, react: answerForm };

/** @param {LiveContest} contest */
export function turnPanel(contest) {
  const title = h("h2", { "aria-live": "polite" });
  const [order, movers, body, warned] = [h("p.muted"), h("div"), h("div.stack"), h("div.stack")];
  const petitions = petitionList(contest);
  const clock = clockLine(contest);
  const head = h("div.panel-head", title, order);
  const missed = h("div", { role: "status" });
  const element = h(
    "section.panel.turn",
    head,
    clock.element,
    missed,
    movers,
    body,
    petitions.elements,
    warned,
  );
  const { byMoment: drafts, chosen } = moveDrafts(contest);
  /** @type {(() => void) | undefined} */
  let updateForm;
  let sent = 0;
  let shown = { moment: "", command: "" };

  /** The move on the screen is giving way to another. @param {string} next its moment */
  function leave(next) {
    fill(missed);
    const draft = drafts[shown.moment];
    if (!draft || body.querySelector("[aria-busy]")) return;
    if (next) holdPressesOn(body);
    const typed = [draft.roll ?? [], Object.values(draft.rolls ?? {})].flat();
    // An action may only be waiting for another's exchange, and then comes back as it was typed.
    if (typed.length && shown.command !== "act")
      fill(missed, notice(`Play has moved on, so your ${typed.join(", ")} was not used.`));
  }

  /** @param {Api["Awaiting"]} move @param {string} moment */
  function formFor(move, moment) {
    const draft = (drafts[moment] ??= {});
    const forms = contest.state.ruleset === "d20" ? D20_FORMS : FORMS;
    const made = forms[move.command](contest, move, draft, () => {
      delete drafts[moment];
      sent++;
    });
    updateForm = made.update;
    return made.element;
  }

  /** @param {boolean} [isSwitch] the user has chosen another of their contestants */
  function update(isSwitch) {
    const { state } = contest;
    const cast = castOf(state);
    const moves = state.awaiting.filter((each) => each.command !== "ruling");
    const own = moves.filter(isOwn);
    if (state.round !== chosen.round) Object.assign(chosen, { contestant: "", round: state.round });
    const move = own.find((each) => each.contestant === chosen.contestant) ?? own.at(0);
    if (move?.command === "act") chosen.contestant = move.contestant ?? "";
    fill(
      title,
      state.outcome ? outcomeText(state.outcome) : headline(state, move ? [move] : moves, Boolean(move)),
    );
    // In d20 the form shows what is left of the turn.
    const left =
      move?.actions_left &&
      (state.ruleset !== "d20" || move.actions_left > 1) &&
      `${count(move.actions_left, "action")} left`;
    const toCome = stillToAct(state);
    const due = toCome.length > 0 && `Still to act: ${some(toCome.map(cast.name))}`;
    fill(order, [left, due].filter(Boolean).join(" · ") || null);
    element.classList.toggle("yours", Boolean(move));

    const names = own.map(
      ({ contestant }) => /** @type {const} */ ([contestant ?? "", cast.name(contestant)]),
    );
    redraw(
      movers,
      names,
      () => names.length > 1 && new Fields(chosen).choice("contestant", "Who goes next?", names),
    );
    const moment = move ? momentOf(contest, move) : "";
    if (moment !== shown.moment && !isSwitch) leave(moment);
    shown = { moment, command: move?.command ?? "" };
    redraw(body, [move, moment, sent, state.outcome], () =>
      state.outcome ? ending(contest, state.outcome) : move && formFor(move, moment),
    );
    updateForm?.();
    petitions.update();
    clock.update();
    // An open petition shows its own warning.
    const fresh = contest.warnings.filter(
      (text) => !state.awaiting.some((each) => each.warning?.includes(text)),
    );
    redraw(warned, fresh, () => warnings(fresh.map((text) => atTheTable(text, state))));
  }
  movers.addEventListener("change", () => update(true));
  return { element, update };
}

/** While a death save waits, `turns` is still as the last turn left it. @param {Api["State"]} state */
function stillToAct({ turns, turn_order: order = [], awaiting }) {
  const dying = awaiting.find((each) => each.save === "death")?.contestant;
  return dying ? turns.filter((id) => order.indexOf(id) > order.indexOf(dying)) : turns;
}

/** @param {Api["Awaiting"]} move */
function isOwn({ command, contestant, rollers }) {
  if (!mayWrite()) return false;
  if (isGm() || command === "auto") return true;
  return command === "initiative" ? Object.keys(rollers ?? {}).some(plays) : plays(contestant);
}

/**
 * Tells one move from the next, whatever else happens meanwhile.
 * @param {LiveContest} contest @param {Api["Awaiting"]} move
 */
function momentOf({ state, events }, { command, contestant, actions_left, targets }) {
  // A turn of d20 may hold many moves, and a move many questions.
  if (state.ruleset === "d20" && command !== "initiative")
    return String([
      standing(events).findLast((event) => !ASIDES.includes(event.type))?.seq,
      command,
      contestant,
    ]);
  if (command === "act" || command === "initiative")
    return String([state.round, command, contestant, actions_left]);
  const action = standing(events).findLast((event) => event.type === "action");
  return String([action?.seq, command, contestant, targets]);
}

/** @param {Api["State"]} state @param {Api["Awaiting"][]} moves @param {boolean} isOwn */
function headline(state, moves, isOwn) {
  const cast = castOf(state);
  if (moves.length === 0) return "Waiting for the game master";
  const [{ command, attacker, rollers, entered }] = moves;
  if (command === "initiative") {
    const late = state.contestants.filter((each) => rollers?.[each.id] && each.control === "manual");
    if (isOwn || !entered) return state.ruleset === "d20" ? "Roll for initiative" : "A new round";
    return `Waiting for ${some(late.map((each) => cast.name(each.id)))} to roll initiative`;
  }
  if (command === "auto") return "Ready to play on";
  const who = some(moves.map((each) => cast.name(each.contestant)));
  /** @type {Record<string, string>} */
  const duties = {
    act: "act",
    react: attacker ? `answer ${cast.name(attacker)}` : "answer",
    push: "push or let it stand",
    damage: "roll damage",
  };
  const countering = command === "act" && attacker ? `strike back at ${cast.name(attacker)}` : null;
  const duty = d20Duty(moves[0]) ?? countering ?? duties[command];
  if (!isOwn) return `Waiting for ${who} to ${duty}`;
  if (me()?.role !== "player") return `${who} to ${duty}`;
  return duty === duties.act ? `Your turn, ${who}` : `Your move, ${who}: ${duty}`;
}

/** @param {string[]} names */
function some(names) {
  const more = names.length - MOST_NAMED;
  return more > 1 ? `${names.slice(0, MOST_NAMED).join(", ")} and ${more} more` : names.join(", ");
}
