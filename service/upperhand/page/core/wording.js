// The API speaks of fields, paths and routes. A game master is told the same in the page's own words.

/** What the page calls a field, where that is not its name with spaces. */
const FIELD_WORDS = new Map([
  ["max_rounds", "Most rounds"],
  ["max_improvise", "Most improvised damage"],
  ["max_effort", "Most effort a roll"],
  ["max_refund", "Largest refund"],
  ["max_powers", "Most powers each"],
  ["max_power_level", "Top starting level"],
  ["reaction_die", "Reactions roll"],
  ["effort_from", "Effort is paid from"],
  ["count", "How many"],
  ["defense", "Defends with"],
  ["manual", "Strength adds to it"],
  ["yield_at", "Yields at"],
  ["lead", "Lead that wins"],
  ["character", "Stored character"],
  ["power_kinds", "Kinds of power"],
  ["power_costs", "Cost by level"],
  ["armor_stops", "Armor stops"],
  ["damage_dice", "Damage dice"],
  ["damage_cap", "Damage cap"],
  ["from_round", "From round"],
  ["to_round", "Up to round"],
  ["self_at_most", "Own health at most"],
  ["foes_at_least", "Foes standing, at least"],
  ["allies_at_most", "Own side standing, at most"],
  ["target_is", "Target is"],
  ["target_has", "Target has"],
  ["target_lacks", "Target lacks"],
  ["target_at_most", "Target's health at most"],
  ["target_at_least", "Target's health at least"],
  ["if_won", "If won"],
  ["if_lost", "If lost"],
  ["act_now", "Act now"],
  ["at_will", "At will"],
  ["for_party", "For the party"],
  ["foes_name", "The foes' side"],
  ["max_hp", "Most hit points"],
  ["new_side", "New side"],
  ["next_roll", "My next roll"],
  ["own_turn_end", "The end of their own turn"],
  ["own_turn_start", "The start of their own turn"],
  ["skill_attributes", "Skills' attributes"],
  ["spell_dc", "Spell DC"],
  ["to_hit", "To hit"],
  ["turn_seconds", "Seconds a turn"],
]);

/** @type {Record<string, string>} */
const SHELVES = { batches: "a batch", keys: "a key" };

const PATH = String.raw`[a-z_]+(?:\[\d+\]|\.[^\s.:[]+(?: [^\s.:[]+)*)*`;
const LEADING_PATH = new RegExp(String.raw`^(?=[^\s:]*[[._])${PATH}: `);
const INDEXED_PATH = /`?\b(?:[a-z_]+\.)*[a-z_]+\[\d+\](?:\[\d+\]|\.\w+)*`?/g;

/** `max_rounds` is "Most rounds". @param {string} name */
export function fieldWords(name) {
  const spaced = name.replaceAll("_", " ");
  return FIELD_WORDS.get(name) ?? spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** `sides[1].contestants[0].armor` is "side 2, contestant 1, armor". @param {string} path */
export function pathWords(path) {
  const steps = path.replaceAll("`", "").replace(/^(contest|adventure|setup)\./, "");
  const words = (/** @type {string} */ step) => {
    const [, list, index] = /^(.*?)s?\[(\d+)\]/.exec(step) ?? [];
    if (list) return `${list === "plan" ? "plan line" : list} ${Number(index) + 1}`;
    return /^[a-z_]+$/.test(step) ? fieldWords(step).toLowerCase() : step;
  };
  return steps.split(".").map(words).join(", ");
}

/** A message of the API with no route, flag, path or field name in it. @param {string} text */
export function plainWords(text) {
  return text
    .replace(LEADING_PATH, "")
    .replaceAll(" %", "\u00a0%")
    .replace(/(?:take one from|list them with|see) GET \/v1\/(\w+)[\w/{}]*/g, (_, shelf) =>
      SHELVES[shelf] ? `pick ${SHELVES[shelf]} from the Library` : "pick one from the Library",
    )
    .replace(/\bno ([a-z ]+?) has the id '[^']*'/gi, "that $1 is not there any more")
    .replace(/read the file with --convert (\w+) \(\?\S+\)/g, "choose $1 under “Written for” in the preview")
    .replace(/:? --column \S+=\w+/g, ", in the preview")
    .replace(/is not a knob; .*/, "is no number of this set-up. Clear the field, and pick one from its list.")
    .replace(/\b(finer|another|both) knob/g, "$1 number")
    .replace(/Check the spelling of [a-z_]+\./, "Check the spelling.")
    .replace(/empty; give at least 1 item/i, "this is empty; add at least one")
    .replaceAll("tactics.plan ", "their plan ")
    .replace("set die to", "set `die` to")
    .replace(INDEXED_PATH, pathWords)
    .replace(/`(?:\w+\.)*([a-z_]+)`/g, (_, name) => `“${fieldWords(name)}”`)
    .replace(/`([a-z_]+): "?([^`"]*)"?`/g, (_, name, value) => `“${fieldWords(name)}: ${value}”`)
    .replace(/`([^`]*)`/g, "“$1”")
    .replace(/\bworld\.(skills|powers|groups|terms|prices)\b/g, "the world's $1")
    .replace(/\b(?:tactics\.|when\.)?([a-z]+_[a-z_]+)\b/g, (written, name) =>
      FIELD_WORDS.has(name) ? `“${fieldWords(name)}”` : written,
    );
}
