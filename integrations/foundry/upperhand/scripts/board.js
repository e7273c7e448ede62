// Where everyone stands, as far as this user may see.

import { element, row } from "./dom.js";

export function board(state, names) {
  const { contestants, vital, round, stakes, sides } = state;
  const rows = contestants.map((each) => row("td", names[each.id], left(each, vital), notes(each)));
  const table = element(
    "table",
    {},
    row("th", "Who", stakes === "chips" ? "Chips" : vital, "Notes"),
    ...rows,
  );
  return element(
    "details",
    { className: "upperhand-board" },
    element("summary", {}, `Round ${round}`),
    ...(stakes === "advantage" ? sides.map((side) => element("p", {}, holding(state, side))) : []),
    table,
  );
}

function holding({ advantage_name }, { name, advantage, lead, goal }) {
  const held = `${name}: ${advantage} ${advantage_name ?? "advantage"}`;
  return lead ? `${held}; must lead by ${lead} to ${goal ?? "win"}` : held;
}

function left({ attributes, tracks, wounds, chips, hp, max_hp }, vital) {
  if (max_hp) return `${hp} of ${max_hp}`;
  if (chips !== undefined) return String(chips);
  return String(attributes?.[vital] ?? (tracks?.[vital] ? tracks[vital] - (wounds?.[vital] ?? 0) : "?"));
}

function notes(each) {
  const { out, yielded, dead, death_saves: saves, max_hp } = each;
  const { arrives, rank, covered, chips, assists, conditions = [], recharging = {} } = each;
  return [
    out && (yielded ? "fled" : chips === 0 ? "broke" : dead ? "dead" : "down"),
    saves && (saves.stable ? "stable" : `death saves: ${saves.successes} made, ${saves.failures} failed`),
    each.unseen && "unseen",
    arrives && `arrives in round ${arrives}`,
    assists ? "assists" : rank === "back" && (covered ? "back rank, covered" : "back rank"),
    ...conditions.map(({ name, until }) => (until && !max_hp ? `${name} through round ${until}` : name)),
    ...Object.entries(recharging).map(([move, round]) => `${move} ready in round ${round}`),
  ]
    .filter(Boolean)
    .join("; ");
}
