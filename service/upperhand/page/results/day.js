// One trial of an adventure: the scenes that it played, each with its replay.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count } from "../core/format.js";
import { badge, pageHead, panel } from "../ui/blocks.js";
import { linkButton } from "../ui/buttons.js";
import { heroMeters } from "./heroes.js";

/** @param {import("../core/address.js").Visit} visit */
export async function dayScreen({ params: [id, number], signal }) {
  const path = `/adventures/${id}/trials/${number}`;
  /** @type {[Api["AdventureRun"], Api["AdventureTrial"]]} */
  const [run, { trial, ending, scenes }] = await Promise.all([
    get(`/v1/adventures/${id}`, { signal }),
    get(`/v1${path}`, { signal }),
  ]);
  const item = (/** @type {Api["TrialScene"]} */ { index, name, kind, won, rounds, events, after, text }) =>
    h(
      "li",
      { "aria-label": name },
      h(
        "div.scene-head",
        h("h3", name),
        kind === "rest" ? badge("A rest", "good") : badge(won ? "Won" : "Lost", won ? "good" : "bad"),
        rounds > 0 && h("small", count(rounds, "round")),
      ),
      kind === "contest" && !events && h("p", text),
      heroMeters(after.map((hero) => ({ ...hero, notes: [hero.dead ? "dead" : hero.down ? "down" : ""] }))),
      events > 0 &&
        h(
          "div.actions",
          linkButton("Replay", `/replay${path}/scenes/${index}`, { icon: "play", name: `Replay ${name}` }),
        ),
    );
  const other = (/** @type {string} */ label, /** @type {number} */ to) =>
    to >= 0 && to < run.trials_done && linkButton(label, `/adventures/${id}/trials/${to}`, { kind: "quiet" });
  return [
    pageHead(
      {
        kicker: `Trial ${trial}`,
        title: run.name ?? "Unnamed adventure",
        note: `${capital(ending)} at ${scenes[scenes.length - 1].name}`,
      },
      other("Previous trial", trial - 1),
      other("Next trial", trial + 1),
      linkButton("Result", `/adventures/${id}`, { icon: "chart" }),
    ),
    panel("The party after each scene", h("ol.day", scenes.map(item))),
  ];
}
