// A contest that has ended: how it went, and what is left to do.

import { h } from "../core/dom.js";
import { recapText } from "../library/recaps.js";
import { linkButton } from "../ui/buttons.js";
import { carryBackButton } from "./carry-back.js";

const REASONS = {
  last_standing: "",
  rounds: "The last round is played.",
  lead: "The lead was enough.",
  round_limit: "The rounds ran out.",
  ended_by_gm: "The game master ended it.",
};

/** @param {import("./feed.js").LiveContest} contest @param {Api["Outcome"]} outcome */
export function ending(contest, outcome) {
  const replay = linkButton("Watch it again", `/replay/contests/${contest.state.id}`, {
    icon: "replay",
    kind: "primary",
  });
  return [
    h("p.muted", REASONS[outcome.reason] || null),
    recapText(contest.path, contest.signal),
    h("div.actions", replay, carryBackButton(contest)),
  ];
}
