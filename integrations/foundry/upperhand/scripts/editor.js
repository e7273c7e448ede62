// The dialog that gives the selected tokens a sheet, and their part in the fight.

import { Refusal, notify, request } from "./api.js";
import { element, labelled, select } from "./dom.js";
import { MODULE } from "./settings.js";
import { selection } from "./setup.js";
import { converted, dataOf, keepSheet, keptSheet, written } from "./sheets.js";

const SOURCES = [
  ["", "As it is"],
  ["written", "The text below, in YAML or JSON"],
  ["block", "The text below, a d20 stat block"],
  ["actor", "The actor, converted from dnd5e"],
];
const RANKS = [
  ["", "As the sheet says"],
  ["front", "Front"],
  ["back", "Back"],
];

export async function editSheets() {
  const tokens = selection();
  if (!tokens.length || tokens.some((token) => !token.actor)) {
    throw new Refusal("Select one or more tokens that have an actor.");
  }
  const sources = [...SOURCES, ...(await storedCharacters()).map(({ id, name }) => [id, `Stored: ${name}`])];
  const sheet = keptSheet(tokens[0].actor)?.sheet;
  const shown = sheet ? JSON.stringify(sheet, null, 2) : "";
  let typed = { source: "", text: shown, ...JSON.parse(tokens[0].getFlag(MODULE, "part") ?? "{}") };
  // After a refusal the dialog comes back with what was typed.
  while ((typed = await ask(tokens, sources, typed))) {
    const source = typed.source || (typed.text.trim() === shown ? "" : "written");
    try {
      return await save(tokens, { ...typed, source });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify("error", error.message);
    }
  }
}

async function storedCharacters(after = "") {
  const { items, next } = await request(`characters?${new URLSearchParams(after ? { after } : {})}`);
  return next ? [...items, ...(await storedCharacters(next))] : items;
}

/** Foundry copies the content as HTML, so the fields' values are set as their defaults. */
function ask(tokens, sources, { source, text, rank = "", arrives = "", surprised = false }) {
  const input = (properties) => element("input", properties);
  const content = element(
    "div",
    {},
    element("p", {}, tokens.map((token) => token.name).join(", ")),
    labelled("Sheet from", select("source", sources, source)),
    labelled("Text", element("textarea", { name: "text", rows: 14, defaultValue: text })),
    labelled("Rank", select("rank", RANKS, rank)),
    labelled("Arrives in round", input({ type: "number", name: "arrives", min: 2, defaultValue: arrives })),
    labelled("Surprised", input({ type: "checkbox", name: "surprised", defaultChecked: Boolean(surprised) })),
  );
  /** @type {(event: Event, button: HTMLButtonElement) => any} */
  const callback = (_, button) => Object.fromEntries(new FormData(button.form ?? undefined));
  return foundry.applications.api.DialogV2.prompt({
    window: { title: "Upperhand: sheet" },
    content,
    ok: { label: "Save", callback },
  });
}

async function save(tokens, { source, text, rank, arrives, surprised }) {
  const sheetFor = async ({ name, actor }) => {
    if (source === "written") return { ...keptSheet(actor), sheet: await written(text) };
    if (source === "block") return converted(name, text);
    if (source === "actor") return converted(name, dataOf(actor));
    return source && { sheet: { character: source } };
  };
  const sheets = await Promise.all(tokens.map(sheetFor));
  const part = {
    rank: rank || undefined,
    arrives: Number(arrives) || undefined,
    surprised: surprised && true,
  };
  for (const [index, token] of tokens.entries()) {
    if (sheets[index]) await keepSheet(token.actor, sheets[index]);
    await token.setFlag(MODULE, "part", JSON.stringify(part));
  }
  notify("info", "Saved.");
}
