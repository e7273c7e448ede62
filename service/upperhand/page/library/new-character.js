// Create a character, within a world's budget.

import { go } from "../core/address.js";
import { get, post } from "../core/api.js";
import { fill, h, redraw } from "../core/dom.js";
import { forgetTyping, typingIn } from "../core/typing.js";
import { costMeter } from "../sheets/cost.js";
import { sheetForm } from "../sheets/sheet-form.js";
import { statBlock } from "../sheets/stat-block.js";
import { RULESETS } from "../sheets/traits.js";
import { worldOptions } from "../sheets/world-form.js";
import { notice, pageHead } from "../ui/blocks.js";
import { submitButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { live } from "../ui/live.js";
import { report } from "../ui/toast.js";
import { folded, storedNames } from "./twins.js";

const FORM = "a new character";

/** @param {import("../core/address.js").Visit} visit */
export async function newCharacterScreen({ signal }) {
  const { setting, sheets, named } = typingIn(FORM, {
    /** @type {{ruleset: import("../sheets/traits.js").Ruleset, world?: string}} */
    setting: { ruleset: "dice" },
    // Each ruleset has a sheet of its own, so that switching loses nothing.
    sheets: { dice: {}, cards: {}, d20: { hero: true } },
    /** @type {{name?: string}} */
    named: {},
  });
  const worlds = await worldOptions(signal);
  if (!worlds.some(([id]) => id === setting.world)) delete setting.world;
  const request = () => ({ ...setting, character: { ...named, ...sheets[setting.ruleset] } });
  const cost = costMeter(request);
  const fields = new Fields(setting);
  const [rulesetSlot, sheetSlot, summary] = [h("div"), h("div.stack"), h("div.stack")];
  let update = cost.update;

  const draw = async () => {
    /** @type {Api["World"] | undefined} */
    const world = setting.world ? (await get(`/v1/worlds/${setting.world}`, { signal })).world : undefined;
    if (world?.ruleset && world.ruleset !== setting.ruleset) {
      setting.ruleset = world.ruleset;
      drawRuleset();
    }
    fill(
      sheetSlot,
      sheetForm(new Fields(sheets[setting.ruleset], () => "character"), { ruleset: setting.ruleset, world }),
    );
    if (setting.ruleset === "d20") {
      const block = statBlock(() => request().character);
      update = block.update;
      fill(summary, h("div.panel-head", h("h2", "Stat block")), block.element);
      return;
    }
    update = cost.update;
    fill(summary, h("div.panel-head", h("h2", "Cost"), cost.total), cost.items, cost.remarks);
    await cost.price();
  };
  const drawRuleset = () => fill(rulesetSlot, fields.choice("ruleset", "Ruleset", RULESETS));
  const submit = async () => {
    const { id } = await post("/v1/characters", request());
    forgetTyping(FORM);
    go(`/characters/${id}`);
  };
  const world = fields.select("world", "World", [["", "Plain rules"], ...worlds]);
  for (const control of [world, rulesetSlot]) control.addEventListener("change", () => draw().catch(report));
  drawRuleset();
  await draw();

  const name = new Fields(named, () => "character").text("name", "Name", { required: true });
  const stored = await storedNames(signal);
  const twin = h("div", { role: "status" });
  live(twin, () => {
    const typed = named.name;
    const said = `You have a character named ${typed} already. This will be a second one.`;
    redraw(twin, stored.has(folded(typed)) && typed, () => stored.has(folded(typed)) && notice(said));
  });
  return [
    pageHead({ kicker: h("a", { href: "#/library/characters" }, "Characters"), title: "A new character" }),
    form(
      submit,
      h(
        "div.with-aside",
        h(
          "div.panel",
          { oninput: () => update() },
          h("div.terms-head", name, world, rulesetSlot),
          twin,
          sheetSlot,
        ),
        h("section.panel.question", summary, submitButton("Create the character")),
      ),
    ),
  ];
}
