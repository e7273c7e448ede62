// A d20 party, made by picking classes and a level.

import { Problem } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { capital } from "../core/format.js";
import { vocabularyOf } from "../sheets/vocabulary.js";
import { button } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { announceChange } from "../ui/rows.js";

/** @param {(heroes: Api["Contestant"][]) => unknown} take */
export async function partyDialog(take) {
  const { classes = [] } = await vocabularyOf("d20");
  /** @type {string[]} */
  const picks = [];
  const typed = { level: 3 };
  const picked = h("div.picked", { role: "group", "aria-label": "The party" });
  const change = (/** @type {() => unknown} */ edit) => () => {
    edit();
    draw();
    announceChange(picked);
  };
  const chip = (/** @type {string} */ name, /** @type {number} */ index) =>
    button(
      capital(name),
      change(() => picks.splice(index, 1)),
      { icon: "close", name: `Remove the ${name}` },
    );
  const draw = () => refill(picked, picks.length ? picks.map(chip) : h("span.muted", "Nobody yet."));
  const submit = () => {
    if (!picks.length) throw new Problem({ field: "classes", detail: "Pick at least one class." });
    return take(picks.map((name) => ({ name: capital(name), class: name, level: typed.level })));
  };
  draw();
  const choices = classes.map(({ name }) =>
    button(
      capital(name),
      change(() => picks.push(name)),
    ),
  );
  formDialog(
    { title: "Pick a party", action: "Add these heroes", submit },
    h("p.muted", "Each gets an ordinary build of their class. You can change any number afterwards."),
    standsFor(h("div.classes", choices), () => "classes"),
    picked,
    h("div.fields", new Fields(typed).number("level", "Level", { required: true })),
  );
}
