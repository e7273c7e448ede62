// A draft is saved as it stands, so its file may hold what the server refuses and the builder can mend.

import { isObject } from "../core/merge.js";
import { adventureEditor } from "./scenes.js";
import { sidesEditor } from "./sides.js";
import { troopEditors } from "./troops.js";
import { isAdventure, rulesetOf, troopsOf } from "./written.js";

/** No control shows such a fault, so it has to be mended in the file. */
const BEYOND_THE_FORM = /unknown field|expected (a list|an object)/;

/** The draft in a file, with its faults as the builder names them. @param {File} file @param {import("../core/api.js").Problem} refusal */
export async function unfinishedIn(file, { code, faults }) {
  if (code !== "invalid" || faults.some(({ detail }) => BEYOND_THE_FORM.test(detail))) return null;
  const setup = drawable(await file.text());
  const inForm = faults.map(({ field, detail }) => ({
    field: field && `setup.${field}`,
    detail: detail.replace(`${field}: `, ""),
  }));
  return setup && { setup, faults: inForm };
}

/** A refusal names the first fault alone, so the forms are tried before the draft is kept. @param {string} text */
function drawable(text) {
  try {
    /** @type {import("./written.js").Written} */
    const setup = JSON.parse(text);
    if (!troopsOf(setup).every((troop) => troop.contestants.every(isObject))) return null;
    const setting = { ruleset: rulesetOf(setup) };
    const troops = troopEditors(setup, setting);
    if (isAdventure(setup)) adventureEditor(setup, setting, troops);
    else sidesEditor(setup, troops);
    return setup;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError) return null;
    throw error;
  }
}
