// The odds from here on, and the move that does best.

import { bars } from "../charts/bars.js";
import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { percent, reason } from "../core/format.js";
import { coalesced } from "../core/pacing.js";
import { question, standingQuestion } from "../core/questions.js";
import { castOf } from "../table/cast.js";
import { panel, tint } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { report, toast } from "../ui/toast.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

const MOST_CHOICES = 8;

/** @param {LiveContest} contest */
export function oddsMeter(contest) {
  const [body, note] = [h("div.odds"), h("p.muted", { role: "status" }, "Working them out…")];
  const element = panel("Odds from here", body, note);
  let shown = 0;
  const onWait = (/** @type {string} */ why) =>
    fill(note, body.hasChildNodes() && "These are from before the last move. ", why);
  const read = coalesced(async () => {
    const { status, version } = contest.state;
    if (status === "ended" || version === shown) return;
    try {
      /** @type {Api["Odds"]} */
      const { sides } = await standingQuestion(`${contest.path}/odds`, { signal: contest.signal }, onWait);
      const rows = sides.map((side, index) => ({
        label: side.name,
        value: side.win_rate,
        text: percent(side.win_rate, 0),
        look: tint(index),
      }));
      shown = version;
      fill(body, bars("Chance of winning", rows));
      fill(note);
    } catch (error) {
      if (!(error instanceof Problem)) return report(error);
      fill(body);
      fill(note, `No odds. ${reason(error.faults[0])}`);
    }
    markStale();
  });
  const markStale = () => body.classList.toggle("stale", shown !== contest.state.version);
  const update = () => {
    element.hidden = contest.state.status === "ended";
    markStale();
    return read();
  };
  return { element, update };
}

/** @param {LiveContest} contest @param {string | null} contestant */
export function adviceButton(contest, contestant) {
  const advise = async () => {
    /** @type {Element | undefined} */
    let told;
    /** @type {Api["Advice"]} */
    const { choices, side, at } = await question(
      `${contest.path}/advice`,
      { query: { contestant }, signal: contest.signal },
      (why) => (told = toast(why)),
    ).finally(() => told?.remove());
    const cast = castOf(contest.state);
    const row = (/** @type {Api["Choice"]} */ { command, win_rate }) => {
      const play = async () => {
        dialog.close();
        await contest.send({ ...command, expected_version: at });
        contest.onMoved();
      };
      const text = describe(command, cast);
      return h(
        "li",
        h("div.what", text),
        h("strong", percent(win_rate)),
        button("Play", play, { name: `Play: ${text}` }),
      );
    };
    // Most choices differ only in their dice or effort. The best of all, then each plain move, says more.
    const worthwhile = choices.filter(
      (choice, rank) => rank === 0 || choice.choosing === "attack" || choice.command.type === "push",
    );
    const dialog = openDialog(
      `Advice for ${cast.name(contestant)}`,
      h("p.muted", `The chance of a win for ${side} after each move, best first.`),
      h("ul.listing", worthwhile.slice(0, MOST_CHOICES).map(row)),
    );
  };
  return button("Advice", advise, { icon: "chart", kind: "quiet" });
}

/** @param {Api["Choice"]["command"]} command @param {import("../table/cast.js").Cast} cast */
function describe(command, cast) {
  if (command.type === "pass") return "Pass";
  if (command.type === "push") return command.points ? `Push by ${command.points}` : "Let it stand";
  const { attack, reputation, skill, improvise, die, damage_dice, effort } = command;
  const way = reputation
    ? `Reputation in ${skill}`
    : typeof improvise === "number"
      ? `Improvise for ${improvise}`
      : attack;
  const aid = command.type === "act" && command.aid;
  const ids = command.type === "act" ? (command.target ? [command.target] : (command.targets ?? [])) : [];
  const target = ids.length ? ` ${aid ? "for" : "against"} ${ids.map(cast.name).join(", ")}` : "";
  const details = [
    die && `die ${die}`,
    damage_dice && `damage as ${damage_dice}`,
    effort && `effort ${effort}`,
  ];
  return [((aid || way) ?? (command.type === "act" ? "Act" : "React")) + target, ...details]
    .filter(Boolean)
    .join(", ");
}
