// A set-up from the selected tokens.

import { withPresentHitPoints } from "./actors.js";
import { Refusal, notify } from "./api.js";
import { MODULE, setting } from "./settings.js";
import { sheetOf } from "./sheets.js";
import { planWithAliases } from "./unseen.js";

const SIDES = new Map([
  [1, "Friendly"],
  [0, "Neutral"],
  [-1, "Hostile"],
  [-2, "Secret"],
]);

export const selection = () => canvas.tokens?.controlled.map((token) => token.document) ?? [];

/** `aliases` replace the names of tokens, by id. */
export async function setupOf(tokens, aliases = {}) {
  if (tokens.length < 2) throw new Refusal("Select two or more tokens.");
  const kept = await Promise.all(tokens.map(sheetOf));
  const npcsPlay = setting("autoNpcs") && tokens.some((token) => token.actor.hasPlayerOwner);
  const contestants = tokens.map((token, index) => ({
    ...withAliases(withPresentHitPoints(kept[index].sheet, token.actor), tokens, aliases),
    ...JSON.parse(token.getFlag(MODULE, "part") ?? "{}"),
    id: token.id,
    name: aliases[token.id] ?? token.name,
    count: 1,
    hidden: Boolean(token.hidden || kept[index].sheet.hidden),
    // Only a contest has aliases. A simulation has no players to hide from.
    unseen: (aliases[token.id] && !token.actor.hasPlayerOwner) || undefined,
    control: npcsPlay && !token.actor.hasPlayerOwner ? "auto" : "manual",
  }));
  return {
    name: (canvas.scene?.navName || canvas.scene?.name)?.slice(0, 100),
    ruleset: contestants.some((each) => each.qualities || each.powers) ? "cards" : undefined,
    ...Object.assign({}, ...kept.map(({ terms }) => terms)),
    ...tablesTerms(),
    sides: sidesOf(tokens, contestants),
  };
}

function withAliases(sheet, tokens, aliases) {
  if (!sheet.tactics?.plan) return sheet;
  const warn = (name) => notify("warn", `A plan names ${name}. That counts only those who are not hidden.`);
  const plan = planWithAliases(sheet.tactics.plan, tokens, aliases, warn);
  return { ...sheet, tactics: { ...sheet.tactics, plan } };
}

function tablesTerms() {
  try {
    return JSON.parse(setting("terms").trim() || "{}");
  } catch (error) {
    throw new Refusal(`The terms in the module settings are not JSON: ${error.message}`);
  }
}

/** Sides go by disposition. Tokens that all share one are each on their own. */
function sidesOf(tokens, contestants) {
  if (tokens.every((token) => token.disposition === tokens[0].disposition)) {
    return contestants.map((each, index) => ({ name: `${each.name} (${index + 1})`, contestants: [each] }));
  }
  return [...SIDES]
    .map(([disposition, name]) => ({
      name,
      contestants: contestants.filter((_, index) => tokens[index].disposition === disposition),
    }))
    .filter((side) => side.contestants.length);
}
