// How a contest is filed: its name, its tags, and what it was copied from.

import { get, getAll, patch } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { isGm, isInCharge, isOwner } from "../core/session.js";
import { badge, notice, pageHead } from "../ui/blocks.js";
import { iconButton } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";

/** @typedef {import("../core/dom.js").Child} Child */

const ORIGINS = { fork: "Fork", import: "Import", share: "Shared trial", copy: "Copy" };

/** @param {AbortSignal} [signal] @returns {Promise<string[]>} */
export const allTags = async (signal) => (await getAll("/v1/tags", { signal })).map((each) => each.tag);

/** An owner can follow each mark: to the original, or to the contests with that tag. @param {Api["ContestSummary"]} contest */
export function filingMarks({ tags = [], origin_kind, origin_at, origin_path }) {
  const origin =
    origin_kind && ORIGINS[origin_kind] + (origin_kind === "fork" ? ` at event ${origin_at}` : "");
  const original = origin_path && `#/replay/${origin_path.replace("/v1/", "")}?at=${origin_at}`;
  const tag = (/** @type {string} */ name) =>
    isOwner()
      ? h("a.badge", { href: `#/library/contests?${new URLSearchParams({ tag: name })}` }, name)
      : badge(name);
  return [
    origin &&
      (isOwner() && original
        ? h(
            "a.badge.warn",
            { href: original, title: "See the original", "aria-label": `${origin}: see the original` },
            origin,
          )
        : badge(origin, "warn")),
    tags.map(tag),
  ];
}

/** Only what changed is sent. @param {Api["ContestSummary"]} contest @param {(changed: Api["ContestSummary"]) => unknown} after */
export async function filingDialog({ id, name, tags = [] }, after) {
  /** @type {{name?: string, tags?: string[]}} */
  const typed = { name: name ?? undefined, tags };
  const fields = new Fields(typed);
  const submit = async () => {
    const change = {
      name: typed.name === name ? undefined : typed.name,
      tags: typed.tags === tags ? undefined : (typed.tags ?? []),
    };
    if (change.name || change.tags) await after(await patch(`/v1/contests/${id}`, change));
  };
  const suggest = isOwner() ? await allTags() : undefined;
  formDialog(
    { title: "Name and tags", action: "Save", submit },
    fields.text("name", "Name", { required: name !== null }),
    fields.list("tags", "Tags", { hint: "with commas", placeholder: "Winter campaign, Session 4", suggest }),
  );
}

/**
 * The head of a contest's screen. A game master sees how it is filed, and can change that.
 * @param {{state: Api["State"], kicker: Child, note?: Child, signal: AbortSignal}} heading @param {Child[]} actions
 */
export async function filedHead({ state, kicker, note, signal }, ...actions) {
  const element = h("div");
  const draw = (/** @type {Api["ContestSummary"] | null} */ filed) => {
    const title = (filed ?? state).name ?? "Unnamed contest";
    const edit =
      filed && isInCharge() && iconButton("edit", "Name and tags", () => filingDialog(filed, draw));
    const head = pageHead({ kicker, title, note }, actions);
    const heading = head.querySelector("h1");
    const line = h("div.title-line");
    heading?.replaceWith(line);
    fill(line, heading, edit);
    head.firstElementChild?.append(h("div.badges.filed", filed && filingMarks(filed)));
    refill(element, head);
  };
  /** @type {Api["ContestSummary"] | null} */
  const filed = isGm() ? await get(`/v1/contests/${state.id}/summary`, { signal }) : null;
  draw(filed);
  const until = state.unproved_until;
  const doubt = `The rolls up to event ${until} are unproved: they were imported without the secret that they came from.`;
  return [element, until && h("div", { role: "note" }, notice(doubt))];
}
