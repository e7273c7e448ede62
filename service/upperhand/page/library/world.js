// Create or edit a world.

import { go, reload } from "../core/address.js";
import { get, post, Problem, put } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { forgetTyping, typingIn } from "../core/typing.js";
import { RULESETS } from "../sheets/traits.js";
import { worldForm } from "../sheets/world-form.js";
import { notice, pageHead } from "../ui/blocks.js";
import { button, submitButton } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { toast } from "../ui/toast.js";

/** @param {import("../core/address.js").Visit} visit */
export async function worldScreen({ params: [id], signal }) {
  /** @type {Api["StoredWorld"] | null} */
  const stored = id === "new" ? null : await get(`/v1/worlds/${id}`, { signal });
  /** @type {Api["World"][]} */
  const examples = stored ? [] : (await get("/v1/examples/worlds", { signal })).items;
  const editor = h("div");
  /** Once something is typed: that, and the version that it was typed over. @type {{world?: Api["World"], version?: number}} */
  const unsaved = typingIn(`world ${id}`, {});
  if (stored && unsaved.version) stored.version = unsaved.version;

  /** @param {unknown} error */
  const warnIfStale = async (error) => {
    if (!stored || !(error instanceof Problem) || error.code !== "stale_version") throw error;
    stored.version = (await get(`/v1/worlds/${id}`, { signal })).version;
    throw new Problem({
      detail: "This world was changed elsewhere meanwhile. Save again to replace that with yours.",
    });
  };
  const save = async (/** @type {Api["World"]} */ world) => {
    if (stored)
      await put(`/v1/worlds/${id}`, world, { query: { expected_version: stored.version } }).catch(
        warnIfStale,
      );
    else await post("/v1/worlds", world);
    forgetTyping(`world ${id}`);
    toast(`Saved ${world.name}.`);
    go("/library/worlds");
  };
  const keep = (/** @type {Api["World"]} */ world) =>
    Object.assign(unsaved, { world, version: stored?.version });
  const edit = (/** @type {Api["World"]} */ world) =>
    fill(editor, worldEditor(structuredClone(world), !stored, save, keep));
  const startFrom = (/** @type {Api["World"]} */ world) => {
    const submit = () => {
      delete unsaved.world;
      edit(world);
    };
    if (!unsaved.world) return submit();
    formDialog(
      { title: `Start from ${world.name}?`, action: "Replace it", kind: "danger", submit },
      h("p", "The example takes the place of the world that you have typed."),
    );
  };
  edit(unsaved.world ?? stored?.world ?? { ruleset: "dice" });

  const kicker = h("a", { href: "#/library/worlds" }, "Worlds");
  const note = stored
    ? "Contests keep their own copy, so an edit changes no history."
    : "Every part but the name is optional.";
  const chips = examples.map((world) => button(world.name ?? "Example", () => startFrom(world)));
  const discard = () => {
    forgetTyping(`world ${id}`);
    reload();
  };
  const left = [
    h("p", "This is what you typed before. It has not been saved."),
    button("Discard it", discard),
  ];
  return [
    pageHead({ kicker, title: stored ? (stored.name ?? "Unnamed world") : "A new world", note }),
    chips.length > 0 && h("div.sources", h("div.chips", h("span.kicker", "Start from"), chips)),
    unsaved.world && notice(left),
    editor,
  ];
}

/** @param {Api["World"]} world @param {boolean} isNew @param {(world: Api["World"]) => Promise<void>} save @param {(world: Api["World"]) => unknown} keep */
function worldEditor({ name, ruleset, ...parts }, isNew, save, keep) {
  const hasPowers = Object.keys(parts).some((key) => key.includes("power") || key === "drawbacks");
  const head = { name, ruleset: ruleset ?? (hasPowers ? "cards" : "dice") };
  // The rulesets share few parts, so each keeps its own while the user tries both.
  const byRuleset = { dice: {}, cards: {}, d20: {}, [head.ruleset]: parts };
  const fields = new Fields(head);
  const body = h("div.stack");
  const draw = () => fill(body, worldForm(new Fields(byRuleset[head.ruleset]), head.ruleset));
  const choice = fields.choice("ruleset", "Ruleset", RULESETS);
  choice.addEventListener("change", draw);
  draw();
  // A stored world that names no ruleset stays so.
  const typed = () => ({ ...byRuleset[head.ruleset], ...head, ruleset: isNew ? head.ruleset : ruleset });
  const made = form(
    () => save(typed()),
    h(
      "div.panel",
      h("div.terms-head", fields.text("name", "Name", { required: true }), isNew && choice),
      body,
    ),
    h("div.actions", submitButton("Save the world")),
  );
  for (const type of ["input", "change"]) made.addEventListener(type, () => keep(typed()));
  return made;
}
