// The form of a d20 sheet, in the numbers that a stat block prints.

import { h } from "../core/dom.js";
import { DAMAGE_KINDS, SCORES, SIZES, SRD_CONDITIONS } from "../core/facts.js";
import { capital } from "../core/format.js";
import { fold } from "../ui/blocks.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { live, says, withPlaceholder } from "../ui/live.js";
import { listRows } from "../ui/rows.js";
import { abilitiesForm, poolsForm } from "./ability-form.js";
import { d20AidForm, d20AttackForm } from "./d20-move-form.js";
import { d20Names } from "./vocabulary.js";

const SLOT_LEVELS = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/** @param {Fields} sheet */
export function statBlockForm(sheet) {
  return [classFields(sheet), numbersForm(sheet)];
}

/** A hero's sheet follows from these two. @param {Fields} sheet */
export function classFields(sheet) {
  const level = sheet.number("level", "Level");
  const choice = sheet.text("class", "Class", {
    placeholder: "None",
    suggest: d20Names("classes"),
  });
  return h("div.fields", choice, level);
}

/**
 * All but the class and the level. An empty field shows what the `printout` has in its place.
 * @param {Fields} sheet @param {() => Api["Printout"] | undefined} [printout]
 */
export function numbersForm(sheet, printout = () => undefined) {
  const usual = (
    /** @type {HTMLElement} */ field,
    /** @type {(known: Api["Printout"]) => string | number | undefined} */ value,
    /** @type {string | number} */ otherwise = "",
  ) =>
    withPlaceholder(field, () => {
      const known = printout();
      return sheet.get("class") ? known && value(known) : otherwise;
    });
  const byScore = (/** @type {string} */ key, /** @type {(score: string) => HTMLElement} */ cell) =>
    standsFor(h("div.attributes.six", SCORES.map(cell)), () => sheet.pathOf(key));
  const kinds = { placeholder: "None", suggest: DAMAGE_KINDS };
  return [
    h(
      "div.fields.tight",
      usual(sheet.number("ac", "Armor class"), ({ numbers }) => numbers[0].text),
      usual(sheet.number("hp", "Hit points"), ({ numbers }) => parseInt(numbers[1].text)),
      usual(sheet.text("hit_dice", "Hit dice"), () => "By class", "None"),
    ),
    byScore("scores", (score) =>
      usual(
        sheet.at("scores").number(score, score),
        ({ scores }) => scores.find(({ name }) => name === score)?.score,
        10,
      ),
    ),
    listRows(sheet, "attacks", {
      title: "Attacks",
      noun: "attack",
      ordered: true,
      blank: () => ({}),
      cells: d20AttackForm,
    }),
    multiattackField(sheet),
    fold(
      "Saves and defences",
      byScore("saves", (score) => sheet.at("saves").number(score, `${score} save`, { signed: true })),
      h(
        "div.fields",
        phrases(sheet, "resistances", "Resistances", kinds),
        phrases(sheet, "immunities", "Immunities", kinds),
        phrases(sheet, "vulnerabilities", "Vulnerabilities", kinds),
        sheet.list("condition_immunities", "Condition immunities", { ...kinds, suggest: SRD_CONDITIONS }),
      ),
    ),
    fold("Abilities and pools", abilitiesForm(sheet, "d20"), poolsForm(sheet)),
    fold(
      "Healing and help",
      listRows(sheet, "aids", {
        title: "Aids",
        noun: "aid",
        ordered: true,
        blank: () => ({}),
        cells: d20AidForm,
      }),
    ),
    fold("Spells and slots", spellsForm(sheet)),
    fold(
      "Size, challenge and the rest",
      h(
        "div.fields",
        sheet.select("size", "Size", [
          ["", "Not given"],
          ...SIZES.map((size) => /** @type {const} */ ([size, capital(size)])),
        ]),
        sheet.text("type", "Type"),
        sheet.text("challenge", "Challenge"),
        sheet.number("initiative", "Initiative", { placeholder: "By DEX", signed: true }),
        sheet.number("legendary_actions", "Legendary actions", { placeholder: "Usual" }),
        sheet.number("max_hp", "Maximum, if hurt"),
      ),
      sheet.check("hero", "Makes death saves"),
      phrases(sheet, "unplayed", "Not played", { hint: "with ; between them" }),
    ),
  ];
}

/**
 * A field whose text is not its value as it stands. It writes only when it is typed in.
 * @param {Fields} sheet @param {string} key @param {string} label @param {string} shown
 * @param {(text: string) => unknown} read @param {import("../ui/fields.js").Extras} extras
 */
function worded(sheet, key, label, shown, read, extras) {
  const typed = new Fields({ [key]: shown }, sheet.path);
  const field = typed.text(key, label, extras);
  field.addEventListener("input", () => sheet.set(key, typed.get(key) && read(typed.get(key))));
  return field;
}

/** @param {string} text @param {string} mark */
const parted = (text, mark) => text.split(mark).flatMap((part) => part.trim() || []);

/** A printed phrase has commas of its own. @param {Fields} sheet @param {string} key @param {string} label @param {import("../ui/fields.js").Extras} extras */
function phrases(sheet, key, label, extras) {
  return worded(
    sheet,
    key,
    label,
    [sheet.get(key) ?? []].flat().join("; "),
    (text) => parted(text, ";"),
    extras,
  );
}

/** `2`, `Bite, 2 Claw`, or several of the latter with semicolons. @param {Fields} sheet */
function multiattackField(sheet) {
  const written = [sheet.get("multiattack") ?? []].flat();
  const shown = written.some(Array.isArray)
    ? written.map((routine) => [routine].flat().join(", ")).join("; ")
    : written.join(", ");
  const read = (/** @type {string} */ text) => {
    if (/^\d+$/.test(text)) return Number(text);
    return text.includes(";") ? parted(text, ";").map((routine) => parted(routine, ",")) : text;
  };
  const extras = {
    placeholder: sheet.get("class") ? "By class" : "One attack",
    hint: "such as 2, or Bite, 2 Claw",
  };
  return worded(sheet, "multiattack", "Multiattack", shown, read, extras);
}

/** @param {Fields} sheet */
function spellsForm(sheet) {
  // A spell that takes a slot is a bare name, and a row needs an object to edit.
  const boxed = (/** @type {unknown} */ each) => (typeof each === "string" ? { name: each } : each);
  const bare = (/** @type {Api["Spell"]} */ each) => (Object.keys(each).join() === "name" ? each.name : each);
  const own = new Fields({ spells: sheet.get("spells")?.map(boxed) }, sheet.path);
  const suggest = d20Names("spells");
  const cells = (/** @type {Fields} */ spell) => {
    const uses = spell.number("uses", "Uses a day", { placeholder: "By slot" });
    live(uses, () => (uses.hidden = Boolean(spell.get("at_will")) && spell.get("uses") === undefined));
    return h(
      "div.fields.tight",
      spell.text("name", "Spell", { required: true, suggest }),
      uses,
      spell.check("at_will", "At will"),
    );
  };
  const rows = listRows(own, "spells", { title: "Spells", noun: "spell", blank: () => ({}), cells });
  rows.addEventListener("input", () => sheet.set("spells", own.get("spells")?.map(bare)));
  return [
    rows,
    slotsField(sheet),
    h(
      "div.fields.tight",
      sheet.select("casts_with", "Casts with", [["", "The usual"], ...plainOptions(SCORES)]),
      sheet.number("caster_level", "Caster level"),
      sheet.number("spell_dc", "Spell DC"),
      sheet.number("spell_attack", "Spell attack", { signed: true }),
    ),
  ];
}

/** @param {Fields} sheet */
function slotsField(sheet) {
  const typed = new Fields({ ...sheet.get("slots") }, () => sheet.pathOf("slots"));
  const oninput = () => {
    const slots = SLOT_LEVELS.map((level) => typed.get(level - 1) ?? 0);
    const kept = slots.slice(0, slots.findLastIndex(Boolean) + 1);
    sheet.set("slots", kept.length ? kept : undefined);
  };
  const cells = SLOT_LEVELS.map((level) => typed.number(level - 1, `${level}`, { placeholder: 0 }));
  const made = h(
    "fieldset.choice",
    { oninput },
    h("legend", "Slots of each level"),
    h("div.attributes.nine", cells),
  );
  says(made, () => sheet.get("slots") && `Slots ${sheet.get("slots").join("/")}`);
  return standsFor(made, typed.path);
}
