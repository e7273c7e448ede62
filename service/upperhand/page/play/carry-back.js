// After a contest, its damage, fatigue and spent uses can go back to the stored characters.

import { get, post, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { listed } from "../core/format.js";
import { keepShown } from "../core/said.js";
import { isInCharge, isOwner } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { vitalOf } from "../table/sheet.js";
import { badge, notice } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { report } from "../ui/toast.js";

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
  const done = h("span", { role: "status" });
  const read = () => get(`${contest.path}/undo`, { signal: contest.signal });
  const tell = (/** @type {Api["Undoable"]} */ { carried_back, not_carried = [] }) => {
    const left = contest.state.contestants.filter((each) => not_carried.includes(each.character ?? ""));
    const names = listed([...new Set(left.map((each) => each.name))]);
    const mark = names ? badge(`Carried back, but not for ${names}`, "warn") : badge("Carried back", "good");
    fill(done, carried_back && mark);
  };
  const carry = async () => {
    const rows = h("ul.listing", await carryAll(contest));
    openDialog("Back on their sheets", rows, leftOut(contest.state));
  };
  // The screen says already that the server is away.
  keepShown(done, read, tell).catch((error) => error instanceof Problem || report(error));
  return [button("Carry wounds back to the sheets", carry, { icon: "person" }), done];
}

/** Where some have come back from another ending of the same fight, the rest still can. @param {LiveContest} contest */
async function carryAll(contest) {
  try {
    return (await carryBack(contest, {})).map((line) => row(contest, line));
  } catch (error) {
    if (!otherEnding(error)) throw error;
  }
  const stored = contest.state.contestants.filter((each) => each.character);
  const rows = [];
  for (const [character, [who, ...copies]] of Map.groupBy(stored, (each) => each.character ?? "")) {
    const line = { character, contestant: who.id, name: who.name };
    rows.push(copies.length ? row(contest, { ...line, status: "copies" }) : await carryOne(contest, who));
  }
  return rows;
}

/** @param {LiveContest} contest @param {Api["ContestantState"]} who */
async function carryOne(contest, who) {
  try {
    return row(contest, (await carryBack(contest, { contestants: [who.id] }))[0]);
  } catch (error) {
    const other = otherEnding(error);
    if (!other) throw error;
    const link = (/** @type {string} */ href, /** @type {string} */ text) =>
      isOwner() ? h("a", { href }, text) : text;
    const why = [
      "Not carried: they have come back from ",
      link(`#/play/${other}`, "another ending of this fight"),
      ". To keep this one instead, undo that on ",
      link(`#/characters/${who.character}`, "their sheet"),
      ".",
    ];
    return h("li", h("div.what", h("strong", who.name), h("small", why)));
  }
}

/** The id of the contest that a refusal names as carried back already. @param {unknown} error */
const otherEnding = (error) =>
  error instanceof Problem &&
  error.code === "already_carried" &&
  /by way of contest (\w+),/.exec(error.message)?.[1];

/** Those who fought beside a stored character, and have no sheet to go back to. @param {Api["State"]} state */
function leftOut({ contestants }) {
  const sides = new Set(contestants.filter((each) => each.character).map((each) => each.side));
  const typed = contestants.filter((each) => !each.character && sides.has(each.side));
  const names = listed([...new Set(typed.map((each) => each.name))]);
  return (
    names && notice(`Nothing is kept for ${names}: only stored characters keep their wounds and spent uses.`)
  );
}

/** @param {LiveContest} contest @param {Api["CarryBack"]} request @returns {Promise<Api["CarriedCharacter"][]>} */
const carryBack = async (contest, request) => (await post(`${contest.path}/carry-back`, request)).characters;

/** @param {LiveContest} contest @param {Api["CarriedCharacter"]} line @returns {HTMLElement} */
function row(contest, { character, name, status, event }) {
  const { contestants, vital } = contest.state;
  const said = [h("strong", name), h("small", (status === "carried" && event?.text) || SAID[status])];
  const choice = (/** @type {Api["ContestantState"]} */ who) => {
    const choose = async () => made.replaceWith(await carryOne(contest, who));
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
