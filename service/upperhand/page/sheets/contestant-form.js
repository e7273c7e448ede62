// One contestant: a sheet or a stored character, and how it takes part.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { badge, fold } from "../ui/blocks.js";
import { button, iconButton } from "../ui/buttons.js";
import { standsFor } from "../ui/form.js";
import { live, updateLive, withPlaceholder } from "../ui/live.js";
import { listRows, namedRows } from "../ui/rows.js";
import { conditionFields, conditionWords } from "./condition-form.js";
import { costMeter, sheetOf } from "./cost.js";
import { AIMS, planForm } from "./plan-form.js";
import { sheetForm } from "./sheet-form.js";
import { classFields, numbersForm } from "./stat-block-form.js";
import { statBlock } from "./stat-block.js";
import { DICE_WORTH_10 } from "./terms-form.js";
import { conditionsOf, movesOf, sheetInBrief } from "./traits.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */
/** @typedef {import("./traits.js").Ruleset} Ruleset */
/**
 * The others in the contest, the sheet if it is not written here, and its moves if the server adds to them.
 * @typedef {{cast?: () => Api["Contestant"][], sheet?: () => Api["Sheet"], moves?: () => readonly string[]}} Around
 */

/**
 * @param {Fields} contestant @param {import("./sheet-form.js").Setting} setting
 * @param {{open: boolean, world: () => Api["Setup"]["world"], cast: () => Api["Contestant"][], remove: () => void, store: () => unknown}} options
 */
export function contestantCard(contestant, setting, { open, world, cast, remove, store }) {
  const head = h(
    "div.card-head",
    nameAndCount(contestant),
    iconButton("trash", "Remove this contestant", remove, { once: true }),
  );
  const card = standsFor(h("div.panel.contestant", head), contestant.path);
  const brief = h("small.folded");
  /** @type {Api["Sheet"]} */
  let sheet = contestant.root;
  const describe = () => fill(brief, sheetInBrief(sheet));
  const stored = contestant.get("character");
  const storer = h(
    "div.actions",
    button("Store as a character", store, { icon: "person", kind: "quiet", once: true }),
  );
  /** @type {ReturnType<typeof statBlock> | undefined} */
  let block;
  if (stored) {
    const path = `/characters/${encodeURIComponent(stored)}`;
    const link = h("a", { href: `#${path}` }, "A stored character");
    const said = h("div.muted", link, ", who enters as they now stand.", brief);
    const health = h("div");
    said.append(health);
    card.append(standsFor(said, () => contestant.pathOf("character")));
    const take = (/** @type {Api["CharacterState"]} */ character) => {
      sheet = character.sheet;
      followName(head, character);
      fill(health, healthOf(character));
      if (setting.ruleset === "d20") said.after((block = statBlock(() => sheet)).element);
      else describe();
      updateLive(card);
    };
    // One who is gone is reported at this field when the set-up is sent.
    get(`/v1${path}`).then(take, () => {});
  } else if (setting.ruleset === "d20") {
    block = statBlock(() => sheet);
    withPlaceholder(head, () => (contestant.get("class") && block?.printout()?.name) || "Unnamed");
    // A hero, or a sheet that is already written, is read more often than it is changed.
    const isBlank = ["class", "hp", "hit_dice"].every((key) => contestant.get(key) === undefined);
    const isHero = Boolean(contestant.get("class"));
    const numbers = h(
      "div.stack",
      !isHero && classFields(contestant),
      numbersForm(contestant, block.printout),
      storer,
    );
    card.append(
      h(
        "div.stack",
        { oninput: block.update },
        isHero && classFields(contestant),
        block.element,
        h("details.fold", { open: isBlank }, h("summary", h("span", "Edit the stat block")), numbers),
      ),
    );
  } else {
    const cost = costMeter(() => ({ ruleset: setting.ruleset, world: world(), character: sheetOf(sheet) }));
    const body = h(
      "details.fold.sheet-fold",
      { open, oninput: cost.update },
      { oninput: describe },
      h("summary", h("span", "Sheet"), " ", brief),
      h("div.stack", sheetForm(contestant, setting), storer),
    );
    card.append(h("div.priced", cost.total, body), cost.remarks);
    describe();
    void cost.price();
    // A world that is written in the set-up may get other prices.
    let pricedIn = JSON.stringify(world());
    live(cost.total, () => {
      const now = JSON.stringify(world());
      if (now !== pricedIn) cost.update();
      pricedIn = now;
    });
  }
  const moves = () => block?.printout()?.moves ?? movesOf(sheet);
  card.append(partFold(contestant, setting.ruleset, { cast, sheet: () => sheet, moves }));
  return card;
}

/** A card that bears its character's name keeps bearing it after they are renamed. @param {HTMLElement} head @param {Api["CharacterState"]} character */
function followName(head, { id, name }) {
  const [input, key] = [head.querySelector("input"), `upperhand.name.${id}`];
  if (input && input.value !== name && input.value === sessionStorage.getItem(key)) {
    input.value = name;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  sessionStorage.setItem(key, name);
}

/** @param {Api["CharacterState"]} character */
function healthOf({ out, damage, fatigue }) {
  if (out) return badge("Starts down", "bad");
  const lost = [damage, fatigue].flatMap(Object.values).reduce((sum, points) => sum + points, 0);
  return lost > 0 && badge(`Starts hurt, with ${lost} to heal`, "warn");
}

/** @param {Fields} contestant */
export function nameAndCount(contestant) {
  return [
    contestant.text("name", "Name", { placeholder: "Unnamed" }),
    contestant.number("count", "How many", { placeholder: 1 }),
  ];
}

/** @param {Fields} contestant @param {Ruleset} ruleset @param {Around} [around] */
export function partFold(contestant, ruleset, around = {}) {
  return h("div.folds", tacticsFold(contestant, ruleset, around), entranceFold(contestant, ruleset));
}

/** @param {Fields} contestant @param {Ruleset} ruleset @param {Around} around */
function tacticsFold(contestant, ruleset, { cast = () => [], sheet, moves }) {
  const tactics = contestant.at("tactics");
  const written = () => ({ attacks: contestant.get("attacks"), aids: contestant.get("aids") });
  const say = String;
  return fold(
    "Tactics and control",
    planForm(tactics, {
      moves: () => [...(moves?.() ?? movesOf(written()))],
      people: () => cast().flatMap((each) => each.name ?? []),
      conditions: () => [sheet?.() ?? written(), ...cast()].flatMap(conditionsOf),
    }),
    h(
      "div.fields",
      contestant.select(
        "control",
        "At the table",
        [
          ["manual", "By hand"],
          ["auto", "Plays itself"],
        ],
        { say },
      ),
      contestant.select("reacts", "Defends", [
        ["manual", "By hand"],
        ["auto", "Without waiting"],
      ]),
      tactics.select("target", "Goes for", AIMS, {
        hint: "often the weakest",
        say: (aim) => `Goes for ${aim.toLowerCase()}`,
      }),
      ruleset !== "d20" &&
        tactics.select("attacks", "Attacks with", [
          ["", "What serves best"],
          ["listed", "The first listed"],
        ]),
      tactics.number("yield_at", "Yields at", { placeholder: "Never" }),
      contestant.number("modifier", "Standing modifier", { placeholder: 0, signed: true }),
      ruleset === "d20"
        ? tactics.number("thrift", "Holds back", {
            hint: "% of slots and uses",
            placeholder: "Usual",
            percent: true,
          })
        : contestant.text("substitute", "Substitute skill", { placeholder: "None" }),
      ruleset === "dice" && [
        tactics.text("die", "Rolls", { placeholder: "1d20", suggest: DICE_WORTH_10 }),
        tactics.number("effort", "Effort a roll", { placeholder: 0 }),
        tactics.list("effort_from", "Pays effort from", { placeholder: "The usual" }),
        tactics.number("reserve", "Keeps in reserve", { placeholder: 1 }),
        tactics.number("improvise", "Improvises for", { placeholder: "The most" }),
      ],
    ),
    contestant.check("hidden", "Hide this sheet from players"),
    h("small", "Players see a hidden one's name only once it has arrived."),
    contestant.check("unseen", "Unseen: players do not know that they are there, though automatic play does"),
  );
}

/** @type {import("../ui/fields.js").Option[]} */
const FRONT = [["", "Front rank"]];
/** A class may stand at the back unless it is told otherwise. @type {typeof FRONT} */
const D20_FRONT = [
  ["", "The usual"],
  ["front", "Front rank"],
];

/** @param {Fields} contestant @param {Ruleset} ruleset */
function entranceFold(contestant, ruleset) {
  return fold(
    "Rank and entrance",
    h(
      "div.fields",
      contestant.select("rank", "Rank", [...(ruleset === "d20" ? D20_FRONT : FRONT), ["back", "Back rank"]], {
        say: String,
      }),
      contestant.number("arrives", "Arrives in round", {
        placeholder: "There at once",
        say: (round) => `Arrives in round ${round}`,
      }),
      ruleset !== "d20" && contestant.number("chips", "Chips", { placeholder: "20, if played for" }),
      contestant.check("surprised", "Surprised"),
      contestant.check("group_initiative", "Copies share their initiative"),
    ),
    listRows(contestant, "conditions", {
      title: "Enters with",
      noun: "condition",
      blank: () => ({}),
      cells: (condition) => conditionFields(condition, ruleset),
      say: conditionWords,
    }),
    ruleset === "dice"
      ? namedRows(contestant, "unhurt", {
          title: "Enters hurt; at full health has",
          noun: "trait",
          suggest: ["BE", "ME"],
          blank: () => 10,
          cells: (row, name) => [name, row.number("value", "Unhurt", { bare: true, required: true })],
          say: (trait, value) => `${trait} ${value} when unhurt`,
        })
      : ruleset === "cards" &&
          h(
            "div.fields",
            contestant.at("wounds").number("body", "Wounds to the body", { placeholder: 0 }),
            contestant.at("wounds").number("mind", "Wounds to the mind", { placeholder: 0 }),
          ),
  );
}
