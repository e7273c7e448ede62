// What can be done with a moment of a replay: fork it, link to it, export it.

import { go } from "../core/address.js";
import { getFile, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { isGm, isOwner, linkTo, mayWrite } from "../core/session.js";
import { button, linkButton, submitButton } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { linkBox, saveFile } from "../ui/files.js";
import { form } from "../ui/form.js";
import { toast } from "../ui/toast.js";

/** @typedef {import("./recording.js").Recording} Recording */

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
  const save = async () =>
    saveFile(await getFile(`${path}/export`), `${final.name ?? "contest"}.upperhand.json`);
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
 * The sharer's own key never goes into a link.
 * @param {Recording} recording @param {string} source @param {number} seq
 */
function linkDialog({ path, isTrial }, source, seq) {
  const at = String(seq);
  const open = h("div");
  const share = async () => {
    /** @type {Api["IssuedToken"]} */
    const { token } = await post(`${path}/tokens`, { role: "spectator", read_only: true });
    fill(open, linkBox("For anyone, as a spectator", linkTo(`/replay/${source}`, { at, key: token })));
    open.querySelector("input")?.focus();
  };
  if (!isTrial && isGm() && mayWrite()) {
    fill(
      open,
      form(share, h("div.actions", submitButton("Make a link that anyone can open", { kind: undefined }))),
    );
  }
  openDialog(
    `Link to event ${at}`,
    linkBox("For someone who is signed in", linkTo(`/replay/${source}`, { at })),
    open,
  );
}
