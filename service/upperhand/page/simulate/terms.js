// The head of the builder: one contest or an adventure, its ruleset, its world and its terms.

import { reload } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { termsForm, termsInWords } from "../sheets/terms-form.js";
import { RULESETS } from "../sheets/traits.js";
import { worldForm } from "../sheets/world-form.js";
import { fold } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { live } from "../ui/live.js";
import { report } from "../ui/toast.js";
import { changeDraft, openSetup, saveDraft, setupIn } from "./draft.js";
import { asAdventure, blankSetup, fairTerms, isAdventure, isFair, rulesetOf, sceneSetup } from "./written.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** The stored worlds, those that are shipped, and the one that is chosen. @typedef {{stored: import("../ui/fields.js").Option[], examples: Api["World"][], chosen?: Api["World"]}} Worlds */

const OWN_WORLD = "(own)";
const EARLIER_WORLD = "(earlier)";

/** @param {Draft} draft @param {Worlds} worlds */
export function termsPanel(draft, worlds) {
  const { setup } = draft;
  const terms = new Fields(setup, () => "setup");
  const ruleset = rulesetOf(setup);
  const inherited = () => worlds.chosen?.terms ?? {};
  const seed = terms.number("seed", "Seed at the table", { placeholder: "Unforeseeable" });
  const applyWorld = () => {
    saveDraft(draft);
    reload();
  };
  return h(
    "section.panel.terms",
    { "aria-label": "Terms" },
    h(
      "div.terms-head",
      terms.text("name", isAdventure(setup) ? "Adventure" : "Encounter", { placeholder: "Unnamed" }),
      worldField(draft, worlds),
      scopeField(draft),
      rulesetField(draft),
    ),
    h(
      "div.folds",
      fold(
        isAdventure(setup) ? "Rules of every scene" : "Rules of the contest",
        termsForm(terms, ruleset, inherited),
        !isAdventure(setup) && h("div.fields.roomy", seed),
      ),
      setup.world &&
        typeof setup.world === "object" &&
        standsFor(
          fold(
            "This set-up's world",
            worldForm(new Fields(setup.world, () => "setup.world"), ruleset),
            h("div.actions", button("Offer its traits on the sheets", applyWorld)),
          ),
          () => "setup.world",
        ),
    ),
    typeof setup.world === "string" &&
      termsInWords(inherited()).length > 0 &&
      h("p.muted.standing", `From the world: ${termsInWords(inherited()).join(" · ")}`),
    fairPlay(draft, fairTerms(worlds.examples, ruleset), inherited),
  );
}

/** Says whether the fair terms hold, and offers the other way. @param {Draft} draft @param {Record<string, any>} fair @param {() => object} inherited */
function fairPlay(draft, fair, inherited) {
  const line = h("p.muted.standing");
  const keys = Object.keys(fair);
  const change = (/** @type {object} */ terms, /** @type {string} */ said) =>
    changeDraft({ setup: { ...draft.setup, ...terms }, edited: true }, said);
  const take = button("Use the fair terms", () => change(fair, "Now on the fair terms."), { kind: "quiet" });
  const without = Object.fromEntries(keys.map((key) => [key, undefined]));
  const leave = button("Drop the fair terms", () => change(without, "Dropped the fair terms."), {
    kind: "quiet",
  });
  const said = h("span");
  line.hidden = !keys.length;
  fill(line, said, take, leave);
  return live(line, () => {
    const holds = isFair(fair, { ...inherited(), ...draft.setup });
    fill(said, holds ? "On the stricter terms of Fair play." : "On the usual terms.");
    take.hidden = holds;
    leave.hidden = !holds || isFair(fair, inherited());
  });
}

/** @param {Draft} draft @param {Worlds} worlds */
function worldField({ setup, ownWorld }, { stored, examples }) {
  const chosen = { world: typeof setup.world === "string" ? setup.world : setup.world ? OWN_WORLD : "" };
  const shipped = new Map(
    examples
      .filter((world) => (world.ruleset ?? rulesetOf(setup)) === rulesetOf(setup))
      .map((world) => [`(${world.name})`, world]),
  );
  // A world that was written here is kept while another is tried.
  const written = typeof setup.world === "object" && setup.world ? setup.world : undefined;
  const isCopy = examples.some((world) => JSON.stringify(world) === JSON.stringify(written));
  const kept = written && !isCopy ? written : ownWorld;
  const own = (written ?? kept)?.name;
  const field = new Fields(chosen, () => "setup").select("world", "World", [
    ["", "Plain rules"],
    [OWN_WORLD, own ? `${own}, as written here` : "Its own"],
    ...(isCopy && kept ? [/** @type {const} */ ([EARLIER_WORLD, "The one written here before"])] : []),
    ...stored,
    ...[...shipped].map(([key, world]) => /** @type {const} */ ([key, `A copy of ${world.name}`])),
  ]);
  field.addEventListener("change", () => {
    const world = [OWN_WORLD, EARLIER_WORLD].includes(chosen.world)
      ? (kept ?? {})
      : (shipped.get(chosen.world) ?? chosen.world);
    changeDraft({ setup: { ...setup, world }, ownWorld: kept, edited: true }, "Changed the world.").catch(
      report,
    );
  });
  return field;
}

/** @param {Draft} draft */
function rulesetField(draft) {
  const ruleset = rulesetOf(draft.setup);
  const chosen = { ruleset };
  const field = new Fields(chosen, () => "setup").choice("ruleset", "Ruleset", RULESETS);
  const change = async () =>
    openSetup(await setupIn(draft, chosen.ruleset), `Your ${ruleset} set-up is kept until you switch back.`);
  return switching(field, change);
}

/** @param {Draft} draft */
function scopeField(draft) {
  const { setup } = draft;
  const field = new Fields({ scope: isAdventure(setup) ? "day" : "one" }).choice("scope", "Scope", [
    ["one", "One contest"],
    ["day", "A day of scenes"],
  ]);
  const change = async () => {
    if (!isAdventure(setup))
      return openSetup(asAdventure(setup), "This is now the first scene of an adventure.", { edited: true });
    const scene = setup.scenes.find((each) => each.foes);
    saveDraft({ ...draft, edited: true });
    const contest = scene ? sceneSetup(setup, scene) : blankSetup(rulesetOf(setup));
    return openSetup(contest, "Opened the first scene alone. The adventure is kept under “Back to”.");
  };
  return switching(field, change);
}

/** A choice that opens another set-up is no edit of this one. @param {HTMLElement} field @param {() => Promise<unknown>} change */
function switching(field, change) {
  field.addEventListener("input", (event) => event.stopPropagation());
  field.addEventListener("change", () => change().catch(report));
  return field;
}
