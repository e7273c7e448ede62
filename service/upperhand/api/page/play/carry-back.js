// After a contest, its damage, fatigue and spent uses can go back to the stored characters.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { isOwner } from "../core/session.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";

const SAID = {
  carried: "Carried back.",
  already_carried: "This was carried back before.",
  missing: "This character has been deleted.",
  copies: "Entered more than once, so nothing was carried back.",
};

/** @param {import("./feed.js").LiveContest} contest */
export function carryBackButton(contest) {
  if (!isOwner() || !contest.state.contestants.some((each) => each.character)) return null;
  const row = (/** @type {Api["CarriedCharacter"]} */ { character, name, status, event }) => {
    const said = (status === "carried" && event?.text) || SAID[status];
    return h("li", h("a.what", { href: `#/characters/${character}` }, h("strong", name), h("small", said)));
  };
  const carry = async () => {
    /** @type {Api["CarriedBack"]} */
    const { characters } = await post(`${contest.path}/carry-back`, {});
    openDialog("Back on their sheets", h("ul.listing", characters.map(row)));
  };
  return button("Carry wounds back to the sheets", carry, { icon: "person" });
}
