// The game master's tools.

import { h } from "../core/dom.js";
import { isOwner } from "../core/session.js";
import { nameAndCount, partFold } from "../sheets/contestant-form.js";
import { pickCharacter } from "../sheets/picker.js";
import { sheetForm } from "../sheets/sheet-form.js";
import { panel } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { closeDialogs, formDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

/** @param {LiveContest} contest */
export function toolsPanel(contest) {
  const auto = (/** @type {string} */ label, /** @type {string} */ until) =>
    button(label, () => contest.move({ type: "auto", until }), {
      name: `Play ${label.toLowerCase()} by tactics`,
    });
  const autos = [auto("An exchange", "exchange"), auto("The round", "round"), auto("To the end", "contest")];
  return panel(
    "Game master",
    h("div.tool-row", h("span.muted", "Let everyone's tactics play"), h("div.actions", autos)),
    h(
      "div.tool-grid",
      button("Undo a step", () => contest.move({ type: "undo" }), { icon: "undo" }),
      button("Note", () => noteDialog(contest), { icon: "edit" }),
      button("Reinforce", () => joinDialog(contest, { control: "auto" }), { icon: "person" }),
      button("End it", () => endDialog(contest), { icon: "flag" }),
    ),
  );
}

/** @param {LiveContest} contest */
const sideOptions = (contest) => plainOptions(contest.state.sides.map((side) => side.name));

/** @param {LiveContest} contest */
function noteDialog(contest) {
  const command = { type: "note" };
  formDialog(
    { title: "Write in the log", action: "Add the note", submit: () => contest.send(command) },
    new Fields(command).text("text", "Note", { required: true, hint: "everyone sees it" }),
  );
}

/** @param {LiveContest} contest */
function endDialog(contest) {
  const command = { type: "end" };
  formDialog(
    {
      title: "End the contest",
      action: "End the contest",
      kind: "danger",
      submit: () => contest.send(command),
    },
    new Fields(command).choice("winner", "Winner", [["", "Nobody"], ...sideOptions(contest)]),
    h("p.muted", "This cannot be undone, but you can fork the replay and play on."),
  );
}

/** @param {LiveContest} contest @param {Api["Contestant"]} newcomer */
function joinDialog(contest, newcomer) {
  const { ruleset, sides } = contest.state;
  const command = { type: "join", side: sides[sides.length - 1].name, contestants: [newcomer] };
  const fields = new Fields(command);
  const sheet = fields.at("contestants").at(0);
  const useStored = () =>
    pickCharacter(({ id, name }) => {
      closeDialogs();
      joinDialog(contest, { character: id, name });
    });
  formDialog(
    { title: "Bring reinforcements", action: "Join the contest", submit: () => contest.send(command) },
    fields.choice("side", "Side", sideOptions(contest)),
    h("div.card-head", nameAndCount(sheet)),
    isOwner() && h("div.actions", button("Use a stored character", useStored, { icon: "person" })),
    !newcomer.character && sheetForm(sheet, { ruleset }),
    partFold(sheet, ruleset === "dice"),
  );
}
