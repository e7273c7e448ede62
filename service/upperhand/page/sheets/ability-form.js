// Abilities, each written as a sentence. Every word, and the control that it takes, comes from the server.

import { fill, h } from "../core/dom.js";
import { ON_ATTACKS } from "../core/facts.js";
import { capital } from "../core/format.js";
import { iconButton } from "../ui/buttons.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { reveal, standsFor } from "../ui/form.js";
import { says } from "../ui/live.js";
import { announceChange, listRows, namedRows } from "../ui/rows.js";
import { report } from "../ui/toast.js";
import { sentenceOf } from "./ability-words.js";
import { conditionFields } from "./condition-form.js";
import { abilityNames } from "./traits.js";
import { vocabularyOf } from "./vocabulary.js";

/** @typedef {import("./traits.js").Ruleset} Ruleset */
/** @typedef {Api["Word"]} Word */

/** An element that is filled once the ruleset's words are known. @param {Ruleset} ruleset @param {(words: Api["Vocabulary"]) => HTMLElement} draw */
function withWords(ruleset, draw) {
  const made = h("div");
  vocabularyOf(ruleset).then((words) => fill(made, draw(words)), report);
  return made;
}

/** The abilities of a sheet, a condition or a move. @param {Fields} holder @param {Ruleset} ruleset @param {boolean} [isMove] */
export function abilitiesForm(holder, ruleset, isMove) {
  const made = withWords(ruleset, (words) => {
    // A known trait is a bare name, and a row needs an object to edit.
    const boxed = (/** @type {unknown} */ each) => (typeof each === "string" ? { trait: each } : each);
    const own = new Fields({ abilities: holder.get("abilities")?.map(boxed) }, holder.path);
    const isOffered = (/** @type {Word} */ { name }) =>
      !isMove || ruleset === "d20" || ON_ATTACKS.includes(name);
    const offered = { ...words, triggers: words.triggers.filter(isOffered) };
    const rows = listRows(own, "abilities", {
      title: "Abilities",
      noun: "ability",
      ordered: true,
      blank: () => ({ on: isMove ? "miss" : "take", do: { scale: 50 } }),
      cells: (ability) => abilityForm(ability, offered, ruleset),
    });
    rows.classList.add("plan");
    rows.addEventListener("input", () =>
      holder.set(
        "abilities",
        own.get("abilities")?.map((/** @type {any} */ each) => each.trait ?? each),
      ),
    );
    return rows;
  });
  return says(made, () => abilityNames(holder.get("abilities")).join(" · "));
}

/** @param {Fields} ability @param {Api["Vocabulary"]} words @param {Ruleset} ruleset */
function abilityForm(ability, words, ruleset) {
  const row = ability.root;
  const [sentence, rest] = [h("span", sentenceOf(row, words)), h("div.stack")];
  const draw = () => {
    if (row.trait) return fill(rest);
    const here = (/** @type {Word} */ word) => Boolean(word.on?.includes(row.on));
    fill(
      rest,
      clauses(ability.at("if"), words.tests, here, "If", ruleset),
      clauses(ability.at("do"), words.effects, here, "Then", ruleset),
      h(
        "div.fields.tight",
        ability.text("name", "Called", { placeholder: "Unnamed" }),
        ability.text("spend", "Spends 1 of", { placeholder: "No pool" }),
        ruleset === "d20" && ability.number("slot", "Takes a slot of", { placeholder: "No level" }),
      ),
      h(
        "div.options",
        ability.check("reaction", "Takes their reaction"),
        ruleset === "d20" && ability.check("bonus", "Takes their bonus action"),
        ability.check("once", "Once in a turn"),
      ),
    );
  };
  const oninput = () => {
    const isTrait = !words.triggers.some(({ name }) => name === start.value);
    ability.set("trait", isTrait ? start.value : undefined);
    ability.set("on", isTrait ? undefined : start.value);
    draw();
  };
  const traits = new Set([...words.traits.map(({ name }) => name), ...[row.trait ?? []].flat()]);
  const start = h(
    "select",
    { "aria-label": "When it fires", oninput },
    words.triggers.map(({ name, says }) => h("option", { value: name }, says)),
    h(
      "optgroup",
      { label: "Known traits" },
      [...traits].map((name) => h("option", { value: name }, name)),
    ),
  );
  start.value = row.trait ?? row.on;
  draw();
  return h(
    "details.fold.plan-line.ability",
    { oninput: () => fill(sentence, sentenceOf(row, words)) },
    h("summary", sentence),
    h("div.stack", start, rest),
  );
}

/** What a move's target must pass: the tests of an ability on a hit. @param {Fields} move */
export function testsField(move) {
  const fits = (/** @type {Word} */ word) => Boolean(word.on?.includes("roll"));
  const made = withWords("d20", ({ tests }) => clauses(move.at("only_if"), tests, fits, "Only if", "d20"));
  return says(made, () => move.get("only_if") && "Only on some targets");
}

/**
 * The words that are written, each with its control in its sentence, and a menu of the others that `fit`.
 * @param {Fields} fields @param {readonly Word[]} words @param {(word: Word) => boolean} fits @param {string} lead @param {Ruleset} ruleset
 */
function clauses(fields, words, fits, lead, ruleset) {
  const shown = new Set(words.filter(({ name }) => fields.get(name) !== undefined));
  const row = (/** @type {Word} */ word) => {
    const drop = () => {
      shown.delete(word);
      fields.set(word.name, undefined);
      made.remove();
      offer();
      menu.focus();
      announceChange(rows);
    };
    const [before, after] = word.says.split("{}");
    const phrase = h(
      "div.phrase",
      h("b", lead),
      h("span", before),
      control(fields, word, ruleset),
      after && h("span", after),
    );
    const made = h("div.row", phrase, iconButton("close", `Remove: ${labelOf(word)}`, drop));
    return made;
  };
  const offer = () =>
    fill(
      menu,
      h("option", { value: "" }, shown.size ? `And ${lead.toLowerCase()}…` : `${lead}…`),
      words.map((word) => fits(word) && !shown.has(word) && h("option", { value: word.name }, labelOf(word))),
    );
  const onchange = () => {
    const word = words.find(({ name }) => name === menu.value);
    if (!word) return;
    shown.add(word);
    if (word.takes === "flag") fields.set(word.name, true);
    if (word.takes === "choice") fields.set(word.name, counted(word.choices?.[0]));
    reveal(rows.appendChild(row(word)), "nearest");
    offer();
    announceChange(rows);
  };
  const menu = h("select.more", { "aria-label": `${lead}…`, onchange });
  const rows = h("div.rows", [...shown].map(row));
  offer();
  return standsFor(h("div.stack.clauses", rows, menu), fields.path);
}

/** @param {Word} word */
const labelOf = (word) => capital(word.says.replace("{}", "…"));

/** What was typed as a whole number is sent as one. @param {unknown} value */
const counted = (value) => (/^[+-]?\d+$/.test(String(value)) ? Number(value) : value);

/** @param {Fields} fields @param {Word} word @param {Ruleset} ruleset */
function control(fields, word, ruleset) {
  const { name, takes, choices = [] } = word;
  const [label, extras] = [labelOf(word), { bare: true, required: true }];
  if (takes === "flag") return null;
  if (takes === "condition") return conditionFields(fields.at(name), ruleset);
  if (takes === "name") return fields.text(name, label, extras);
  if (takes === "names" || takes === "choices")
    return fields.list(name, label, { ...extras, suggest: choices });
  if (takes === "number" || takes === "percent")
    return fields.number(name, label, { ...extras, signed: true, percent: takes === "percent" });
  if (takes === "pools")
    return namedRows(fields, name, {
      title: "Points of pools",
      noun: "pool",
      blank: () => 1,
      cells: (row, pool) => [pool, orNumber(row.text("value", "Points", extras), row, "value")],
    });
  const field =
    takes === "choice"
      ? fields.select(name, label, plainOptions(choices), extras)
      : fields.text(name, label, extras);
  return orNumber(field, fields, name);
}

/** @param {HTMLElement} field @param {Fields} fields @param {string} key */
function orNumber(field, fields, key) {
  field.addEventListener("input", () => fields.set(key, counted(fields.get(key))));
  return field;
}

/** @param {Fields} sheet */
export function poolsForm(sheet) {
  for (const [name, pool] of Object.entries(sheet.get("pools") ?? {})) {
    if (typeof pool !== "object") sheet.at("pools").set(name, { size: pool });
  }
  return namedRows(sheet, "pools", {
    title: "Pools: points that moves and abilities spend",
    noun: "pool",
    boxed: true,
    blank: () => ({ size: 3 }),
    say: (name, pool) => `${name} ${pool?.size ?? ""}`,
    cells: (row, name) =>
      h(
        "div.fields.tight",
        name,
        row.at("value").number("size", "Holds", { required: true }),
        row.at("value").select("per", "Full again", [
          ["", "Each contest"],
          ["rest", "After a rest"],
          ["day", "Each day"],
        ]),
        row.at("value").number("spent", "Already spent", { placeholder: 0 }),
      ),
  });
}

/** What a move takes from a pool. @param {Fields} move */
export function spendFields(move) {
  const pool = move.text("spend", "Spends from", { placeholder: "No pool" });
  const cost = move.number("cost", "Points a use", { placeholder: 1 });
  const show = () => (cost.hidden = !move.get("spend") && move.get("cost") === undefined);
  pool.addEventListener("input", show);
  show();
  return [pool, cost];
}
