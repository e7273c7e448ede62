// What a player may hand over to their tactics.

import { h, redraw } from "../core/dom.js";
import { plays } from "../core/session.js";
import { formDialog } from "../ui/dialog.js";
import { report } from "../ui/toast.js";

const SWITCHES = /** @type {const} */ ([
  ["reacts", "Defend without asking me"],
  ["control", "Autopilot: play for me"],
]);

export const PLAYS_OUT =
  "Nobody else is played by hand, so tactics may play the rest of the contest at once.";

/** @param {Api["State"]} state @param {Api["ContestantState"]} who */
export function isLastByHand({ contestants }, who) {
  const byHand = contestants.filter((each) => each.control === "manual" && !each.out && !each.arrives);
  return byHand.length === 1 && byHand[0].id === who.id;
}

/** @param {import("./feed.js").LiveContest} contest */
export function seatPanel(contest) {
  const body = h("div.stack");
  const element = h("section.panel.at-hand", h("h2", "Your seat"), body);

  /** @param {Api["ContestantState"]} who @param {boolean} isNamed */
  const switches = (who, isNamed) => {
    const toggle = (/** @type {(typeof SWITCHES)[number]} */ [key, label]) => {
      const hand = (/** @type {string} */ to) => contest.send({ type: "adjust", actor: who.id, [key]: to });
      const onchange = () => {
        if (key === "control" && box.checked && isLastByHand(contest.state, who)) {
          box.checked = false;
          const question = {
            title: "Play to the end?",
            action: "Go on autopilot",
            submit: () => hand("auto"),
          };
          return formDialog(question, h("p", PLAYS_OUT));
        }
        return hand(box.checked ? "auto" : "manual").catch((error) => {
          box.checked = who[key] === "auto";
          report(error);
        });
      };
      const box = h("input", { type: "checkbox", checked: who[key] === "auto", onchange });
      return h("div.field.check", h("label", box, label));
    };
    const name = who.label ?? who.name;
    return h(
      "div",
      { role: "group", "aria-label": name },
      isNamed && h("p.kicker", name),
      SWITCHES.map(toggle),
    );
  };
  const update = () => {
    const own = contest.state.contestants.filter((each) => plays(each.id));
    element.hidden = own.length === 0 || contest.state.status === "ended";
    redraw(
      body,
      own.map((each) => [each.id, each.control, each.reacts]),
      () => own.map((who) => switches(who, own.length > 1)),
    );
  };
  return { element, update };
}
