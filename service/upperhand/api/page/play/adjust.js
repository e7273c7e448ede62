// Change a contestant by decree.

import { Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { formDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";

/** @param {import("./feed.js").LiveContest} contest @param {Api["ContestantState"]} who */
export function adjustDialog(contest, who) {
  /** @type {Record<string, any>} */
  const typed = { ...settingsOf(who), way: "hurt", trait: contest.state.vital };
  const fields = new Fields(typed);
  const submit = () => {
    const { way, trait, points, reason } = typed;
    const before = settingsOf(who);
    const changes = Object.entries(settingsOf(typed)).filter(([key, value]) => value !== before[key]);
    if (points) changes.push([way, { [trait]: points }]);
    if (!changes.length)
      throw new Problem({ field: "points", detail: "Give some points, or change something below." });
    return contest.send({ type: "adjust", actor: who.id, reason, ...Object.fromEntries(changes) });
  };
  const traits = Object.keys(who.tracks ?? { ...who.attributes, ...who.skills });
  const amount = h(
    "div.fields",
    fields.select("trait", "Trait", plainOptions(traits)),
    fields.number("points", "Points", { placeholder: 0 }),
  );
  formDialog(
    { title: `Adjust ${who.name}`, action: "Adjust", submit },
    fields.choice("way", "Hurt or heal", [
      ["hurt", "Hurt"],
      ["heal", "Heal"],
    ]),
    standsFor(amount, () => typed.way),
    h(
      "div.fields",
      fields.number("hindrance", "Hindrance", { hint: "next roll" }),
      fields.number("modifier", "Modifier", { hint: "every roll" }),
    ),
    fields.choice("control", "Control", [
      ["manual", "Played by hand"],
      ["auto", "Plays itself"],
    ]),
    fields.check("hidden", "Hide this sheet from players"),
    fields.text("reason", "Reason"),
  );
}

/** @param {Partial<Api["ContestantState"]>} who @returns {Record<string, unknown>} */
function settingsOf({ hindrance, modifier, control, hidden }) {
  return { hindrance: hindrance ?? 0, modifier: modifier ?? 0, control, hidden: hidden ?? false };
}
