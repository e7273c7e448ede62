// The chat card of an awaited move. It offers the server's legal choices, and knows no rules.

import { showingRefusals } from "./api.js";
import { element } from "./dom.js";
import { submit } from "./relay.js";

export function moveCard({ contest, version, awaiting, names }) {
  const fields = element("form", { onsubmit: (event) => event.preventDefault() }, ...inputs(awaiting, names));
  const chosen = () => Object.fromEntries([...new FormData(fields)].filter(([, value]) => value !== ""));
  const row = (buttons) =>
    element(
      "div",
      { className: "flexrow" },
      ...Object.entries(buttons).map(([label, command]) => {
        const send = () => submit(contest, { ...command(), expected_version: version });
        return element("button", { type: "button", onclick: () => showingRefusals(send) }, label);
      }),
    );
  const tools = {
    "Play a round": () => ({ type: "auto", until: "round" }),
    Undo: () => ({ type: "undo" }),
    End: () => ({ type: "end" }),
  };
  return element(
    "div",
    { className: "upperhand-move" },
    element("p", {}, prompt(awaiting, names)),
    fields,
    row(moves(awaiting, chosen)),
    game.user.isGM && row(tools),
  );
}

function prompt({ command, contestant, attacker, behind, skill, argument }, names) {
  const name = names[contestant];
  return {
    initiative: "A new round begins.",
    act: `It is ${name}'s turn.`,
    react: `${name} answers ${names[attacker]} with ${skill}.`,
    push: `${name} is ${behind} behind, and may push.`,
    ruling: `${name} asks to roll ${skill}. ${argument ?? ""}`,
    auto: "Automatic play has paused.",
  }[command];
}

/** Each button's label, and what makes its command. */
function moves({ command: type, contestant: actor, until, alternatives = [] }, chosen) {
  const move = (fields) => () => ({ type, actor: actor ?? undefined, ...chosen(), ...fields });
  const instead = (other) => [other[0].toUpperCase() + other.slice(1), () => ({ type: other, actor })];
  return {
    initiative: { "Roll initiative": move() },
    act: { Act: move(), ...Object.fromEntries(alternatives.map(instead)) },
    react: { React: move() },
    push: { Push: move(), Decline: move({ points: 0 }) },
    ruling: { Grant: move({ granted: true }), Deny: move({ granted: false }) },
    auto: { "Go on": move({ until: until?.[0] }) },
  }[type];
}

function inputs({ command, targets, attacks, attack, dice, die, max_effort, behind }, names) {
  const select = (name, values, usual, text = (value) => value) =>
    element("select", { name }, ...values.map((each) => new Option(text(each), each, false, each === usual)));
  const number = (name, value) => element("input", { type: "number", name, min: 0, max: max_effort, value });
  const labelled = (label, input) => element("label", { className: "form-group" }, label, input);
  const targetName = (id) => {
    const namesakes = targets.filter((other) => names[other] === names[id]);
    return namesakes.length > 1 ? `${names[id]} (${namesakes.indexOf(id) + 1})` : names[id];
  };
  // With no usual attack, the empty choice leaves it to the rules.
  const attackNames = [...(attack ? [] : [""]), ...(attacks ?? []).map((each) => each.name)];
  return [
    targets && labelled("Target", select("target", targets, null, targetName)),
    attacks?.length && labelled("Attack", select("attack", attackNames, attack)),
    dice?.length > 1 && labelled("Die", select("die", dice, die)),
    command === "push"
      ? labelled("Points", number("points", Math.min(behind + 1, max_effort)))
      : max_effort && labelled("Effort", number("effort", 0)),
  ];
}
