// Whose turn it is, and for those who may take it, what they can do.

import { fill, h, refill } from "../core/dom.js";
import { outcomeText } from "../core/format.js";
import { isGm, mayWrite, me, plays } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { button, linkButton, submitButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { carryBackButton } from "./carry-back.js";
import { initiativeForm, moveForm, pushForm } from "./moves.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

const REASONS = {
  last_standing: "",
  rounds: "The last round is played.",
  lead: "The lead was enough.",
  round_limit: "The rounds ran out.",
  ended_by_gm: "The game master ended it.",
};
const ASIDES = ["note", "petition", "ruling", "join"];
const MOST_NAMED = 4;

/** @param {LiveContest} contest */
export function turnPanel(contest) {
  const title = h("h2", { "aria-live": "polite" });
  const [order, body, rulings] = [h("p.muted"), h("div.stack"), h("div.stack")];
  const element = h("section.panel.turn", h("div.panel-head", title, order), body, rulings);
  const chosen = { contestant: "" };
  let [drawnMoves, drawnRulings] = ["", ""];

  function update() {
    const { state } = contest;
    const cast = castOf(state);
    const moves = state.awaiting.filter((each) => each.command !== "ruling");
    const petitions = state.awaiting.filter((each) => each.command === "ruling");
    const own = moves.filter(
      (each) => mayWrite() && (isGm() || each.contestant === null || plays(each.contestant)),
    );
    const move = own.find((each) => each.contestant === chosen.contestant) ?? own.at(0);
    chosen.contestant = move?.contestant ?? "";
    fill(
      title,
      state.outcome ? outcomeText(state.outcome) : headline(move ? [move] : moves, cast, Boolean(move)),
    );
    fill(order, state.turns.length > 0 && `Still to act: ${some(state.turns.map(cast.name))}`);
    element.classList.toggle("yours", Boolean(move));

    // A form is drawn anew only when its moment has passed, so a note in the log does not wipe what is typed.
    const lastMove = contest.events.findLast((event) => !ASIDES.includes(event.type));
    const moment = JSON.stringify([own, chosen, state.outcome, move && lastMove?.seq]);
    if (moment !== drawnMoves) {
      const movers = own.map(
        ({ contestant }) => /** @type {const} */ ([contestant ?? "", cast.name(contestant)]),
      );
      const who = own.length > 1 && new Fields(chosen).choice("contestant", "Who goes next?", movers);
      if (who) who.addEventListener("change", update);
      refill(body, who, state.outcome ? ending(contest, state.outcome) : move && formFor(contest, move));
    }
    if (JSON.stringify(petitions) !== drawnRulings)
      refill(
        rulings,
        petitions.map((each) => rulingForm(contest, each)),
      );
    [drawnMoves, drawnRulings] = [moment, JSON.stringify(petitions)];
  }
  return { element, update };
}

/** @param {Api["Awaiting"][]} moves @param {import("../table/cast.js").Cast} cast @param {boolean} isOwn */
function headline(moves, cast, isOwn) {
  const [{ command, attacker }] = moves;
  if (command === "initiative") return "A new round";
  if (command === "auto") return "Ready to play on";
  const who = some(moves.map((each) => cast.name(each.contestant)));
  const duty =
    command === "react"
      ? `answer ${cast.name(attacker)}`
      : command === "push"
        ? "push or let it stand"
        : "act";
  if (!isOwn) return `Waiting for ${who} to ${duty}`;
  if (me()?.role !== "player") return `${who} to ${duty}`;
  return command === "act" ? `Your turn, ${who}` : `Your move, ${who}: ${duty}`;
}

/** @param {string[]} names */
function some(names) {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** @param {LiveContest} contest @param {Api["Awaiting"]} move */
function formFor(contest, move) {
  if (move.command === "initiative") return initiativeForm(contest, move);
  if (move.command === "push") return pushForm(contest, move);
  if (move.command !== "auto") return moveForm(contest, move);
  const until = move.until?.includes("needed") ? "needed" : "exchange";
  if (until !== "needed" && !isGm()) return h("p.muted", "The game master will play on.");
  return h(
    "div.actions.moves",
    button("Play on", () => contest.move({ type: "auto", until }), { icon: "play", kind: "primary" }),
  );
}

/** @param {LiveContest} contest @param {Api["Awaiting"]} petition */
function rulingForm(contest, { contestant, skill, argument }) {
  const name = h("strong", castOf(contest.state).name(contestant));
  const asked = h(
    "p",
    name,
    ` asks to roll ${skill ?? "another skill"}`,
    argument ? [": ", h("q", argument)] : ".",
  );
  if (!isGm() || !mayWrite()) return h("div.petition", asked);
  const command = { type: "ruling", actor: contestant };
  const grant = submitButton("Grant");
  const submit = (/** @type {HTMLElement | null} */ pressed) =>
    contest.send({ ...command, granted: pressed === grant });
  const reason = new Fields(command).text("reason", "Reason", {
    bare: true,
    placeholder: "Your reason, if you like",
  });
  return h(
    "div.petition",
    form(submit, asked, h("div.row", reason, grant, submitButton("Deny", { kind: undefined }))),
  );
}

/** @param {LiveContest} contest @param {Api["Outcome"]} outcome */
function ending(contest, outcome) {
  const replay = linkButton("Watch it again", `/replay/contests/${contest.state.id}`, {
    icon: "replay",
    kind: "primary",
  });
  return [h("p.muted", REASONS[outcome.reason] || null), h("div.actions", replay, carryBackButton(contest))];
}
