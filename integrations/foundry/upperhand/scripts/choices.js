// The fields of a card. They offer what `awaiting` lists, and know no rules.

import { element, labelled, select } from "./dom.js";

/** A form, and `chosen`, which reads it as the fields of a command. */
export function choices(awaiting, names) {
  const moves = movesOf(awaiting);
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

/** With no usual attack, there is also the choice that leaves it to the rules. */
function movesOf({ command, attack, attacks = [], aids = [], targets, plain_targets = targets }) {
  const named = (kind) => (move) => ({ ...move, text: described(move), fields: { [kind]: move.name } });
  const hasPlain = !attack && (command === "react" || (command === "act" && plain_targets?.length));
  return [
    ...(hasPlain ? [{ text: "No named move", targets: plain_targets, fields: {} }] : []),
    ...attacks.map(named("attack")),
    ...aids.map(named("aid")),
  ];
}

function described({ name, dice, uses, tax, inflicts, grants }) {
  const notes = [dice, (inflicts ?? grants)?.name, uses && `${uses} left`, tax && `tax ${tax}`].filter(
    Boolean,
  );
  return notes.length ? `${name} (${notes.join(", ")})` : name;
}

function inputs(awaiting, move, names) {
  const { command, dice, die, behind, max_effort } = awaiting;
  const payers = Object.entries(move.effort_from ?? (move.fields.aid ? {} : (awaiting.effort_from ?? {})));
  const most = Math.max(0, ...payers.map(([, points]) => points));
  const number = (name, value) => element("input", { type: "number", name, min: 0, max: most, value });
  const paying = [["", "The usual"], ...payers.map(([name, points]) => [name, `${name} (up to ${points})`])];
  const rolled = dice?.map((each) => [each, each]) ?? [];
  return [
    command === "act" && targetPicker(move.targets ?? awaiting.targets ?? [], move.max_targets ?? 1, names),
    !move.fields.aid && rolled.length > 1 && labelled("Die", select("die", rolled, die)),
    command === "push"
      ? labelled("Points", number("points", Math.min(behind + 1, max_effort)))
      : most && labelled("Effort", number("effort", "")),
    most && payers.length > 1 && labelled("Paid from", select("effort_from", paying, "")),
  ];
}

function targetPicker(ids, most, names) {
  if (!ids.length) return null;
  const options = ids.map((id) => [id, names[id]]);
  if (most === 1) return labelled("Target", select("target", options));
  const box = ([value, name], index) =>
    labelled(name, element("input", { type: "checkbox", name: "targets", value, checked: index < most }));
  const legend = element("legend", {}, most < ids.length ? `Targets (up to ${most})` : "Targets");
  return element("fieldset", {}, legend, ...options.map(box));
}
