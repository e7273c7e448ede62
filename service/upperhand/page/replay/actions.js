// What can be done with a moment of a replay: fork it, link to it, export it.

import { go } from "../core/address.js";
import { get, getFile, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { isGm, isInCharge, isOwner, linkTo } from "../core/session.js";
import { keyRing, linkWarnings } from "../table/keys.js";
import { button, linkButton, submitButton } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { linkBox, saveFile } from "../ui/files.js";
import { form } from "../ui/form.js";
import { toast } from "../ui/toast.js";

/** @typedef {import("./recording.js").Recording} Recording */

/** An older copy shows its keys once another link is made, and in the Library. */
const SHARES_SEARCHED = 500;

/** @param {Recording} recording @param {string} source @param {() => number} seq */
export function replayActions(recording, source, seq) {
  const { path, final, isTrial } = recording;
  const fork = async () => {
    const at = seq();
    /** @type {Api["Step"]} */
    const step = await post(`${path}/forks`, { at });
    toast([`Forked at event ${at}. The original is untouched.`, ...step.warnings].join(" "));
    go(`/play/${step.id}`);
  };
  const save = async () => {
    const { name } = isTrial ? final : await get(`${path}/summary`);
    saveFile(await getFile(`${path}/export`), `${name ?? "contest"}.upperhand.json`);
  };
  return [
    isTrial
      ? linkButton("Result", `/${source.split("/", 2).join("/")}`, { icon: "chart", kind: "quiet" })
      : isOwner() && linkButton("Table", `/play/${final.id}`, { icon: "die", kind: "quiet" }),
    button("Link", () => linkDialog(recording, source, seq()), { icon: "link", name: "Link to this moment" }),
    isGm() && button("Export", save, { icon: "download" }),
    isOwner() && button("Fork from here", fork, { icon: "fork", kind: "primary" }),
  ];
}

/**
 * The sharer's own key never goes into a link. A trial has no keys, so its link opens a copy that has.
 * @param {Recording} recording @param {string} source @param {number} seq
 */
async function linkDialog({ path, isTrial, final }, source, seq) {
  const at = String(seq);
  const keys = keyRing(final);
  const request = { role: "spectator", read_only: true };
  const share = async () => {
    const id = isTrial ? (await post(`${path}/share`)).id : final.id;
    const link = (/** @type {string} */ key) => linkTo(`/replay/contests/${id}`, { at, key });
    await keys.issue(`/v1/contests/${id}`, request, link, "For anyone, as a spectator");
  };
  const shared = isInCharge() && (isTrial ? await sharedCopy(path) : path);
  if (shared) await keys.list(shared);
  openDialog(
    `Link to event ${at}`,
    linkBox("For someone who is signed in", linkTo(`/replay/${source}`, { at })),
    isInCharge() &&
      form(
        share,
        new Fields(request).text("name", "Whose link", { hint: "to tell it from the others" }),
        h("div.actions", submitButton("Make a link that anyone can open", { kind: undefined })),
      ),
    keys.made,
    linkWarnings(final),
    keys.given,
  );
}

/** Where the copy of a trial is, if it has been shared. @param {string} path */
async function sharedCopy(path) {
  /** @type {{items: Api["ContestSummary"][]}} */
  const { items } = await get("/v1/contests", { query: { status: "ended", limit: SHARES_SEARCHED } });
  const copy = items.find((each) => each.origin_kind === "share" && each.origin_path === path);
  return copy && `/v1/contests/${copy.id}`;
}
