// The screen for someone with no key, or with one that the server refuses.

import { reload } from "../core/address.js";
import { get, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { reason } from "../core/format.js";
import { admit, useKey } from "../core/session.js";
import { notice } from "../ui/blocks.js";
import { submitButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { form } from "../ui/form.js";

/** @param {Problem} [refusal] */
export function signInScreen(refusal) {
  const typed = { key: "" };
  const field = new Fields(typed).text("key", "Key", { required: true });
  field.querySelector("input")?.setAttribute("type", "password");
  const submit = async () => {
    useKey(typed.key);
    try {
      admit(await get("/v1/me"));
    } catch (error) {
      useKey("");
      if (!(error instanceof Problem) || error.status !== 401) throw error;
      throw new Problem({ field: "key", detail: reason(error.faults[0]) });
    }
    reload();
  };
  return h(
    "section.panel.sign-in",
    h("img", { src: "page/assets/icon.svg", alt: "" }),
    h("h1", { tabindex: -1 }, "Take your seat"),
    h(
      "p.muted",
      "Open the link that your game master sent, or paste a key. If you run the server, yours is in the file ",
      h("code", "api-key"),
      " in its data directory.",
    ),
    refusal && notice(reason(refusal.faults[0]), "bad"),
    form(submit, field, submitButton("Sign in")),
  );
}
