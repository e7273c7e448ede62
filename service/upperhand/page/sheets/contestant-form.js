// One contestant: a sheet or a stored character, and how it takes part.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { badge, fold } from "../ui/blocks.js";
import { button, iconButton } from "../ui/buttons.js";
import { standsFor } from "../ui/form.js";
import { live, updateLive } from "../ui/live.js";
import { listRows, namedRows } from "../ui/rows.js";
import { conditionFields, conditionWords } from "./condition-form.js";
import { costMeter, sheetOf } from "./cost.js";
import { AIMS, planForm } from "./plan-form.js";
import { sheetForm } from "./sheet-form.js";
import { DICE_WORTH_10 } from "./terms-form.js";
import { conditionsOf, movesOf, sheetInBrief } from "./traits.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */
/** The others in the contest, and the sheet if it is not written here. @typedef {{cast?: () => Api["Contestant"][], sheet?: () => Api["Sheet"]}} Around */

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
      describe();
      updateLive(card);
    };
    // One who is gone is reported at this field when the set-up is sent.
    get(`/v1${path}`).then(take, () => {});
  } else {
    const cost = costMeter(() => ({ ruleset: setting.ruleset, world: world(), character: sheetOf(sheet) }));
    const body = h(
      "details.fold.sheet-fold",
      { open, oninput: cost.update },
      { oninput: describe },
      h("summary", h("span", "Sheet"), " ", brief),
      h(
        "div.stack",
        sheetForm(contestant, setting),
        h(
          "div.actions",
          button("Store as a character", store, { icon: "person", kind: "quiet", once: true }),
        ),
      ),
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
  card.append(partFold(contestant, setting.ruleset === "dice", { cast, sheet: () => sheet }));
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

/** @param {Fields} contestant @param {boolean} hasDice @param {Around} [around] */
export function partFold(contestant, hasDice, around = {}) {
  return h("div.folds", tacticsFold(contestant, hasDice, around), entranceFold(contestant, hasDice));
}

/** @param {Fields} contestant @param {boolean} hasDice @param {Around} around */
function tacticsFold(contestant, hasDice, { cast = () => [], sheet }) {
  const tactics = contestant.at("tactics");
  const written = () => ({ attacks: contestant.get("attacks"), aids: contestant.get("aids") });
  const say = String;
  return fold(
    "Tactics and control",
    planForm(tactics, {
      moves: () => movesOf(sheet?.() ?? written()),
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
      tactics.number("yield_at", "Yields at", { placeholder: "Never" }),
      contestant.number("modifier", "Standing modifier", { placeholder: 0, signed: true }),
      contestant.text("substitute", "Substitute skill", { placeholder: "None" }),
      hasDice && [
        tactics.text("die", "Rolls", { placeholder: "1d20", suggest: DICE_WORTH_10 }),
        tactics.number("effort", "Effort a roll", { placeholder: 0 }),
        tactics.list("effort_from", "Pays effort from", { placeholder: "The usual" }),
        tactics.number("reserve", "Keeps in reserve", { placeholder: 1 }),
        tactics.number("improvise", "Improvises for", { placeholder: "The most" }),
      ],
    ),
    contestant.check("hidden", "Hide this sheet from players"),
    h("small", "Players see a hidden one's name only once it has arrived."),
  );
}

/** @param {Fields} contestant @param {boolean} hasDice */
function entranceFold(contestant, hasDice) {
  return fold(
    "Rank and entrance",
    h(
      "div.fields",
      contestant.select(
        "rank",
        "Rank",
        [
          ["", "Front rank"],
          ["back", "Back rank"],
        ],
        { say: String },
      ),
      contestant.number("arrives", "Arrives in round", {
        placeholder: "There at once",
        say: (round) => `Arrives in round ${round}`,
      }),
      contestant.check("surprised", "Surprised"),
    ),
    listRows(contestant, "conditions", {
      title: "Enters with",
      noun: "condition",
      blank: () => ({}),
      cells: conditionFields,
      say: conditionWords,
    }),
    hasDice
      ? namedRows(contestant, "unhurt", {
          title: "Enters hurt; at full health has",
          noun: "trait",
          suggest: ["BE", "ME"],
          blank: () => 10,
          cells: (row, name) => [name, row.number("value", "Unhurt", { bare: true, required: true })],
          say: (trait, value) => `${trait} ${value} when unhurt`,
        })
      : h(
          "div.fields",
          contestant.at("wounds").number("body", "Wounds to the body", { placeholder: 0 }),
          contestant.at("wounds").number("mind", "Wounds to the mind", { placeholder: 0 }),
        ),
  );
}
