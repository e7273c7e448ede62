// The game master's tools.

import { get, getEvents, Problem } from "../core/api.js";
import { fill, h, redraw, uniqueId } from "../core/dom.js";
import { coalesced } from "../core/pacing.js";
import { isOwner } from "../core/session.js";
import { forgetTyping, typingIn } from "../core/typing.js";
import { nameAndCount, partFold } from "../sheets/contestant-form.js";
import { pickCharacter } from "../sheets/picker.js";
import { pickFromRoster } from "../sheets/roster-search.js";
import { sheetForm } from "../sheets/sheet-form.js";
import { button } from "../ui/buttons.js";
import { formDialog, openDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { report } from "../ui/toast.js";
import { clockDialog } from "./clock.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

/** @param {LiveContest} contest */
export function toolsPanel(contest) {
  const body = h("div.stack");
  const undone = h("p.undone", { id: uniqueId() });
  const auto = (/** @type {string} */ label, /** @type {() => unknown} */ play) =>
    button(label, play, { name: `Play ${label.toLowerCase()} by tactics` });
  const note = () => button("Note", () => noteDialog(contest), { icon: "edit" });
  const inPlay = () => {
    const undo = button("Undo a step", () => contest.move({ type: "undo" }), { icon: "undo" });
    undo.setAttribute("aria-describedby", undone.id);
    const autos = [
      auto("An exchange", () => contest.move({ type: "auto", until: "exchange" })),
      auto("The round", () => contest.move({ type: "auto", until: "round" })),
      auto("To the end", () => playOutDialog(contest)),
    ];
    return [
      h("div.tool-row", h("span.muted", "Let everyone's tactics play"), h("div.actions", autos)),
      h(
        "div.tool-grid",
        note(),
        button("Reinforce", () => joinDialog(contest), { icon: "person" }),
        button("Clock", () => clockDialog(contest)),
        undo,
        button("End it", () => endDialog(contest), { icon: "flag" }),
      ),
      undone,
    ];
  };
  const afterwards = () =>
    h(
      "div.tool-grid",
      note(),
      button("Reopen", () => reopenDialog(contest), { icon: "undo" }),
    );
  let told = 0;
  const tell = coalesced(async () => {
    if (told === contest.state.version || contest.state.status === "ended") return;
    const { version, command, text } = await undoable(contest);
    told = version;
    fill(undone, command && h("b", "Undo takes back: "), text);
  });
  const update = () => {
    const { status, version } = contest.state;
    redraw(body, status, status === "active" ? inPlay : afterwards);
    if (told !== version) fill(undone);
    // The screen says already that the server is away.
    tell().catch((error) => error instanceof Problem || report(error));
  };
  return { element: h("section.panel.at-hand", h("h2", "Game master"), body), update };
}

/** @param {LiveContest} contest @returns {Promise<Api["Undoable"]>} */
const undoable = ({ path, signal }) => get(`${path}/undo`, { signal });

/** @param {LiveContest} contest */
const sideOptions = (contest) => plainOptions(contest.state.sides.map((side) => side.name));

/** A slip of Back or Escape loses no writing. @param {LiveContest} contest */
function noteDialog(contest) {
  const form = `${contest.path} note`;
  const command = typingIn(form, { type: "note" });
  const submit = () => contest.send(command, () => forgetTyping(form));
  const fields = new Fields(command);
  formDialog(
    { title: "Write in the log", action: "Add the note", submit },
    fields.text("text", "Note", { required: true }),
    fields.check("secret", "Secret: only game masters read it"),
  );
}

/** @param {LiveContest} contest */
function playOutDialog(contest) {
  formDialog(
    {
      title: "Play to the end?",
      action: "Play to the end",
      submit: () => contest.move({ type: "auto", until: "contest" }),
    },
    h("p", "Tactics will play for everyone, the players too, until the contest is decided."),
  );
}

/** @param {LiveContest} contest */
async function reopenDialog(contest) {
  const { command, text } = await undoable(contest);
  if (command !== "reopen") return openDialog("It cannot be reopened", h("p", text));
  formDialog(
    { title: "Reopen the contest?", action: "Reopen", submit: () => contest.move({ type: "reopen" }) },
    h("p", h("b", "This takes back: "), text),
    h("p.muted", "Play goes on with new dice, and every link still works."),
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
    h("p.muted", "You can reopen it until its wounds are carried back."),
  );
}

/** A fresh copy of someone, as they entered. @param {LiveContest} contest @param {(sheet: Api["Contestant"]) => void} take */
async function pickAnother({ path, signal, state }, take) {
  /** @type {Api["Event"][]} */
  const events = await getEvents(`${path}/events`, 0, state.version, { signal });
  const entered = events.flatMap((event) => {
    if (event.type === "contest_started") return event.setup.sides.flatMap((side) => side.contestants);
    return event.type === "join" ? event.contestants : [];
  });
  const kinds = new Map(entered.filter((each) => !each.character).map((each) => [each.name, each]));
  const offer = (/** @type {Api["Contestant"]} */ sheet) =>
    button(`Another ${sheet.name}`, () => {
      dialog.close();
      // When and how the first came in is no part of them.
      take({ ...sheet, id: undefined, arrives: undefined, surprised: undefined, meta: undefined });
    });
  const dialog = openDialog(
    "Bring another",
    kinds.size
      ? h("div.actions", [...kinds.values()].map(offer))
      : h("p", "Everyone here is a stored character."),
  );
}

/** @param {LiveContest} contest */
function joinDialog(contest) {
  const { ruleset, sides } = contest.state;
  /** @type {Api["Contestant"]} */
  const typed = { control: "auto" };
  const command = { type: "join", side: sides[sides.length - 1].name, contestants: [typed] };
  const fields = new Fields(command);
  const sheet = fields.at("contestants").at(0);
  const own = {};
  const body = h("div.stack");
  /** The side stays as it was chosen, and so does a typed sheet. @param {Api["Contestant"]} newcomer */
  const bring = (newcomer) => {
    command.contestants = [newcomer];
    const swap = newcomer.character
      ? button("Type a sheet instead", () => bring(typed), { icon: "edit" })
      : button(
          "Use a stored character",
          () => pickCharacter(({ id, name }) => bring({ character: id, name })),
          {
            icon: "person",
          },
        );
    const take = (/** @type {Api["Contestant"]} */ picked) => bring({ control: "auto", ...picked });
    const monster =
      ruleset === "d20" &&
      button("Monster", () => pickFromRoster(take), { icon: "book", name: "Bring a monster from a roster" });
    const another = button("Another of those here", () => pickAnother(contest, take), { icon: "plus" });
    fill(
      body,
      h("div.card-head", nameAndCount(sheet)),
      h("div.actions", another, isOwner() && [monster, swap]),
      !newcomer.character && sheetForm(sheet, { ruleset }),
      partFold(sheet, ruleset),
    );
  };
  bring(typed);
  formDialog(
    {
      title: "Bring reinforcements",
      action: "Join the contest",
      submit: () => contest.send({ ...command, ...own, new_side: "side" in own }),
    },
    fields.choice("side", "Side", sideOptions(contest)),
    new Fields(own).text("side", "Or a new side"),
    body,
    h("p.muted", "Players see at once who joins, unless they are unseen, or hidden and yet to arrive."),
  );
}
