// The fields of a card. They offer what `awaiting` lists, and know no rules.

import { element, labelled, select } from "./dom.js";

/** A form, and `chosen`, which reads it as the fields of a command. */
export function choices(awaiting, names, ruleset) {
  const moves = movesOf(awaiting, ruleset);
  const usual = moves.findIndex(({ fields }) => fields.attack === awaiting.attack && !fields.aid);
  const options = moves.map(({ text }, index) => [String(index), text]);
  const picker = select("", options, String(usual));
  const move = () => moves[picker.value] ?? { fields: {} };
  const details = element("div", {});
  picker.onchange = () => details.replaceChildren(...inputs(awaiting, move(), names).filter(Boolean));
  picker.onchange();
  const form = element(
    "form",
    { onsubmit: (event) => event.preventDefault() },
    moves.some(({ name }) => name) && labelled("Move", picker),
    details,
  );
  const chosen = () => {
    const data = new FormData(form);
    const filled = Object.fromEntries([...data].filter(([, value]) => value !== ""));
    return { ...filled, ...move().fields, targets: data.has("targets") ? data.getAll("targets") : undefined };
  };
  return { form, chosen };
}

/** With no usual attack, there is also the choice that leaves it to the rules. A stat block has none. */
function movesOf(
  { command, attack, plain, attacks = [], aids = [], targets, plain_targets = targets },
  ruleset,
) {
  const named = (kind) => (move) => ({ ...move, text: described(move), fields: { [kind]: move.name } });
  const isRolled = command === "react" || (command === "act" && plain_targets?.length);
  const hasPlain = (plain || !attack) && isRolled && ruleset !== "d20";
  return [
    ...(hasPlain ? [{ text: "No named move", targets: plain_targets, fields: plain ? { plain } : {} }] : []),
    ...attacks.map(named("attack")),
    ...aids.map(named("aid")),
  ];
}

function described({ name, dice, uses, tax, inflicts, grants, takes, cost }) {
  const notes = [
    dice,
    (inflicts ?? grants)?.name,
    uses && `${uses} left`,
    tax && `tax ${tax}`,
    { bonus: "bonus action", free: "free" }[takes],
    cost && `costs ${cost}`,
  ].filter(Boolean);
  return notes.length ? `${name} (${notes.join(", ")})` : name;
}

function inputs(awaiting, move, names) {
  const { command, dice, die, behind, max_effort } = awaiting;
  const payers = Object.entries(move.effort_from ?? (move.fields.aid ? {} : (awaiting.effort_from ?? {})));
  const most = Math.max(0, ...payers.map(([, points]) => points));
  const number = (name, value) => element("input", { type: "number", name, min: 0, max: most, value });
  const paying = [["", "The usual"], ...payers.map(([name, points]) => [name, `${name} (up to ${points})`])];
  const rolled = dice?.map((each) => [each, each]) ?? [];
  const slots = move.levels?.map((level) => [String(level), `Level ${level}`]) ?? [];
  return [
    slots.length > 1 && labelled("Slot", select("level", slots)),
    command === "act" && targetPicker(move.targets ?? awaiting.targets ?? [], move, names),
    !move.fields.aid && rolled.length > 1 && labelled("Die", select("die", rolled, die)),
    command === "push"
      ? labelled("Points", number("points", Math.min(behind + 1, max_effort)))
      : most && labelled("Effort", number("effort", "")),
    most && payers.length > 1 && labelled("Paid from", select("effort_from", paying, "")),
  ];
}

/** A move that `spreads` takes one more target for each higher slot. */
function targetPicker(ids, { max_targets: most = 1, spreads = false }, names) {
  if (!ids.length) return null;
  const options = ids.map((id) => [id, names[id]]);
  if (most === 1 && !spreads) return labelled("Target", select("target", options));
  const box = ([value, name], index) =>
    labelled(name, element("input", { type: "checkbox", name: "targets", value, checked: index < most }));
  const bound = `up to ${most}${spreads ? ", or more with a higher slot" : ""}`;
  const legend = element("legend", {}, most < ids.length ? `Targets (${bound})` : "Targets");
  return element("fieldset", {}, legend, ...options.map(box));
}
