// The chance of a win after each move.

import { h } from "../core/dom.js";
import { percent, range } from "../core/format.js";
import { question } from "../core/questions.js";
import { castOf } from "../table/cast.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

const USUAL_CHOICES = 8;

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
    const row = (/** @type {Api["Choice"]} */ { command, win_rate, interval }) => {
      const play = async () => {
        dialog.close();
        await contest.send({ ...command, expected_version: at });
        contest.onMoved();
      };
      const text = describe(command, cast);
      return h(
        "li",
        h("div.what", h("div", text), h("small.muted", range(interval))),
        h("strong", percent(win_rate)),
        button("Play", play, { name: `Play: ${text}` }),
      );
    };
    const dialog = openDialog(
      `Advice for ${cast.name(contestant)}`,
      h(
        "p.muted",
        `The chance of a win for ${side} after each move, best first, with its 95\u202f% interval.`,
      ),
      h("ul.listing", worthShowing(choices).map(row)),
    );
  };
  return button("Advice", advise, { icon: "chart", kind: "quiet" });
}

/**
 * Most choices differ only in their dice, their effort or how much they improvise. So this is the best of all,
 * each move on its best target, and then other targets while there is room.
 * @param {Api["Choice"][]} choices best first
 */
function worthShowing(choices) {
  const plain = choices.filter(
    (each) => ["attack", "aid", "reaction"].includes(each.choosing) || each.command.type === "push",
  );
  const bestOfEach = (/** @type {(command: any) => unknown[]} */ kindOf) => {
    const kinds = plain.map((each) => JSON.stringify(kindOf(each.command)));
    return plain.filter((_, rank) => kinds.indexOf(kinds[rank]) === rank);
  };
  const move = (/** @type {any} */ { type, attack, aid, reputation, improvise, use }) => [
    type,
    use,
    attack,
    aid,
    reputation,
    typeof improvise,
  ];
  const shown = new Set([choices[0], ...bestOfEach(move)]);
  for (const choice of bestOfEach((each) => [
    move(each),
    each.skill,
    each.target,
    each.targets,
    each.points,
  ])) {
    if (shown.size < USUAL_CHOICES) shown.add(choice);
  }
  return choices.filter((each) => shown.has(each));
}

/** @param {Api["Choice"]["command"]} command @param {import("../table/cast.js").Cast} cast */
function describe(command, cast) {
  if (command.type === "pass") return "Pass";
  if (command.type === "push") return command.points ? `Push by ${command.points}` : "Let it stand";
  if (command.type === "react" && typeof command.use === "boolean") return command.use ? "Use it" : "Not now";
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
    command.type === "act" && command.level && `slot of level ${command.level}`,
    die && `die ${die}`,
    damage_dice && `damage as ${damage_dice}`,
    effort && `effort ${effort}`,
  ];
  return [((aid || way) ?? (command.type === "act" ? "Act" : "React")) + target, ...details]
    .filter(Boolean)
    .join(", ");
}
