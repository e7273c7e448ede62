// After a contest, its damage, fatigue and spent uses can go back to the stored characters.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { isInCharge, isOwner } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { vitalOf } from "../table/sheet.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

const SAID = {
  carried: "Carried back.",
  already_carried: "This was carried back before.",
  missing: "This character has been deleted.",
  copies: "Entered more than once. Whose wounds should they keep?",
};

/** @param {LiveContest} contest */
export function carryBackButton(contest) {
  if (!isInCharge() || !contest.state.contestants.some((each) => each.character)) return null;
  const carry = async () => {
    const lines = await carryBack(contest, {});
    const once = new Map(lines.map((line) => [line.character, line]));
    openDialog(
      "Back on their sheets",
      h(
        "ul.listing",
        [...once.values()].map((line) => row(contest, line)),
      ),
    );
  };
  return button("Carry wounds back to the sheets", carry, { icon: "person" });
}

/** @param {LiveContest} contest @param {Api["CarryBack"]} request @returns {Promise<Api["CarriedCharacter"][]>} */
const carryBack = async (contest, request) => (await post(`${contest.path}/carry-back`, request)).characters;

/** @param {LiveContest} contest @param {Api["CarriedCharacter"]} line @returns {HTMLElement} */
function row(contest, { character, name, status, event }) {
  const { contestants, vital } = contest.state;
  const said = [h("strong", name), h("small", (status === "carried" && event?.text) || SAID[status])];
  const choice = (/** @type {Api["ContestantState"]} */ who) => {
    const choose = async () =>
      made.replaceWith(row(contest, (await carryBack(contest, { contestants: [who.id] }))[0]));
    const health = vitalOf(who, vital);
    return button(`${castOf(contest.state).name(who.id)}, ${health?.left} of ${health?.full}`, choose);
  };
  const copies = contestants.filter((each) => status === "copies" && each.character === character);
  /** @type {HTMLElement} */
  const made = h(
    "li",
    isOwner() && !copies.length
      ? h("a.what", { href: `#/characters/${character}` }, said)
      : h("div.what", said, h("div.actions", copies.map(choice))),
  );
  return made;
}
