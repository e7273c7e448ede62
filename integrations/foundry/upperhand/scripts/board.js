// Where everyone stands, as far as this user may see.

import { element, row } from "./dom.js";

export function board({ contestants, vital, round }, names) {
  const rows = contestants.map((each) => row("td", names[each.id], left(each, vital), notes(each)));
  const table = element("table", {}, row("th", "Who", vital, "Notes"), ...rows);
  return element(
    "details",
    { className: "upperhand-board" },
    element("summary", {}, `Round ${round}`),
    table,
  );
}

function left({ attributes, tracks, wounds }, vital) {
  return String(attributes?.[vital] ?? (tracks?.[vital] ? tracks[vital] - (wounds?.[vital] ?? 0) : "?"));
}

function notes({ out, yielded, arrives, rank, covered, conditions = [], recharging = {} }) {
  return [
    out && (yielded ? "fled" : "down"),
    arrives && `arrives in round ${arrives}`,
    rank === "back" && (covered ? "back rank, covered" : "back rank"),
    ...conditions.map(({ name, until }) => (until ? `${name} through round ${until}` : name)),
    ...Object.entries(recharging).map(([move, round]) => `${move} ready in round ${round}`),
  ]
    .filter(Boolean)
    .join("; ");
}
