// The chat card of an awaited move. Foundry sends every message to every browser, so the message says only
// whose move it is, and each browser draws the card from its own user's view of the contest.

import { showingRefusals } from "./api.js";
import { board } from "./board.js";
import { choices } from "./choices.js";
import { element } from "./dom.js";
import { submit, viewOf } from "./relay.js";
import { setting } from "./settings.js";
import { movesOfUnseen, nameFor } from "./unseen.js";

const TOOLS = {
  "Play a round": () => ({ type: "auto", until: "round" }),
  Undo: () => ({ type: "undo" }),
  End: () => ({ type: "end" }),
};

export async function moveCard({ contest, version, contestant, command }) {
  const state = await viewOf(contest, version);
  const isNamed = (each) => each.contestant === contestant && each.command === command;
  const due = command === "unseen" ? movesOfUnseen(state) : state.awaiting.filter(isNamed);
  if (!due.length) return element("p", {}, "This move is no longer awaited.");
  return element("div", {}, ...due.map((each) => cardOf(state, each)));
}

function cardOf(state, awaiting) {
  const { id: contest, version } = state;
  const name = (each) => nameFor(game.user, setting("contest"), each.id, each.label ?? each.name);
  const names = Object.fromEntries(state.contestants.map((each) => [each.id, name(each)]));
  const { form, chosen } = choices(awaiting, names, state.ruleset);
  const button = ([label, made]) => {
    const send = () => submit(contest, { ...made(), expected_version: version });
    return element("button", { type: "button", onclick: () => showingRefusals(send) }, label);
  };
  const row = (buttons) => element("div", { className: "flexrow" }, ...Object.entries(buttons).map(button));
  return element(
    "div",
    { className: "upperhand-move" },
    element("p", {}, prompt(awaiting, names)),
    form,
    row(moves(awaiting, chosen)),
    game.user.isGM && row(TOOLS),
    board(state, names),
  );
}

function prompt(awaiting, names) {
  const { command, contestant, attacker, behind, skill, argument, actions_left, die } = awaiting;
  const { save, edge, ability, legendary_left } = awaiting;
  const name = names[contestant];
  if (save) return `${name} makes a ${save} save${edge ? `, with ${edge}` : ""}.`;
  if (ability) return `${name} may use ${ability}.`;
  if (legendary_left) return `${name} may take a legendary action, and has ${legendary_left} left.`;
  return {
    initiative: "A new round begins.",
    act: `It is ${name}'s turn.${actions_left ? ` Actions left: ${actions_left}.` : ""}`,
    react: `${name} answers ${names[attacker]} with ${skill}.`,
    push: `${name} is ${behind} behind, and may push.`,
    damage: `${name} hits, and rolls ${die} for damage.`,
    ruling: `${name} asks to roll ${skill}. ${argument ?? ""}`,
    auto: "Automatic play has paused.",
  }[command];
}

/** Each button's label, and what makes its command. */
function moves(awaiting, chosen) {
  const { command: type, contestant: actor, until, targets, aids, ability, alternatives = [] } = awaiting;
  const move = (fields) => () => ({ type, actor: actor ?? undefined, ...chosen(), ...fields });
  const instead = (other) => [other[0].toUpperCase() + other.slice(1), () => ({ type: other, actor })];
  const canAct = targets?.length || aids?.length;
  return {
    initiative: { "Roll initiative": move() },
    act: { ...(canAct && { Act: move() }), ...Object.fromEntries(alternatives.map(instead)) },
    react: ability ? { Use: move({ use: true }), Decline: move({ use: false }) } : { React: move() },
    push: { Push: move(), Decline: move({ points: 0, effort_from: undefined }) },
    damage: { "Roll damage": move() },
    ruling: { Grant: move({ granted: true }), Deny: move({ granted: false }) },
    auto: { "Go on": move({ until: until?.[0] }) },
  }[type];
}
