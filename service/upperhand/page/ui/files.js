// Files and links, into the page and out of it.

import { Problem } from "../core/api.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { reason } from "../core/format.js";
import { notice } from "./blocks.js";
import { button, whileBusy } from "./buttons.js";
import { icon } from "./icons.js";
import { report } from "./toast.js";

const SHOWN_FAULTS = 20;
const KEEP_DOWNLOAD_MS = 60_000;

/**
 * A place to choose a file. While it is on the screen, it also takes a file dropped anywhere on the page.
 * `remedy` is what to offer under a refusal.
 * @param {{title: string, note: string, accept: string, open: (file: File) => Promise<unknown>, signal: AbortSignal,
 *   remedy?: (file: File) => import("../core/dom.js").Child}} options
 */
export function dropZone({ title, note, accept, open, signal, remedy }) {
  const errors = h("div", { role: "alert" });
  const take = async (/** @type {File | undefined} */ file) => {
    if (!file) return;
    fill(errors);
    await whileBusy(zone, () => open(file)).catch((error) => {
      if (!(error instanceof Problem)) return report(error);
      fill(
        errors,
        notice(
          [h("strong", `${file.name} was not opened.`), faultList(error), h("div.actions", remedy?.(file))],
          "bad",
        ),
      );
    });
    input.value = "";
  };
  const input = h("input.unseen", { type: "file", accept, onchange: () => take(input.files?.[0]) });
  const zone = h("label.drop", input, icon("upload"), h("span", h("strong", title), " ", h("small", note)));
  const onDrag = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") void take(event.dataTransfer.files[0]);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, onDrag, { signal });
  }
  return h("div.stack.drop-zone", zone, errors);
}

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

/** A link to hand on, with a button that copies it. @param {string} label @param {string} link */
export function linkBox(label, link) {
  const input = h("input", { id: uniqueId(), readonly: true, value: link, onfocus: () => input.select() });
  const said = h("small.muted", { role: "status" });
  const copy = async () => {
    input.select();
    // A page served over plain http to another machine has no clipboard.
    await navigator.clipboard?.writeText(link);
    fill(said, navigator.clipboard ? "Copied." : "Selected. Copy it with your keyboard or a long press.");
  };
  const copier = button("Copy", copy, { icon: "copy", name: `Copy: ${label}` });
  return h("div.field", h("label", { for: input.id }, label), h("div.row", input, copier), said);
}

/** @param {Problem} problem */
function faultList(problem) {
  const { faults } = problem;
  const more = faults.length - SHOWN_FAULTS;
  // A place in a file is the user's own to find, so it stays as the server names it.
  const line = (/** @type {Api["Fault"]} */ fault) => [fault.field && `${fault.field}: `, reason(fault)];
  if (faults.length === 1) return h("p", line(faults[0]));
  return h(
    "ul",
    faults.slice(0, SHOWN_FAULTS).map((fault) => h("li", line(fault))),
    more > 0 && h("li", `and ${more} more`),
  );
}
