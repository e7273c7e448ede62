// What has been typed and is not sent yet. It outlives a visit to another screen, and a reload of the tab.

import { me } from "./session.js";

const KEPT = "upperhand.typing";

/** @type {Record<string, any>} */
const forms = JSON.parse(sessionStorage.getItem(KEPT) ?? "{}");

/** Another key in this tab is another person. @param {string} form */
const keyOf = (form) => `${me()?.id} ${form}`;

/** The object to edit in place: the one that was left, or else `blank`. @template Typed @param {string} form @param {Typed} blank @returns {Typed} */
export const typingIn = (form, blank) => (forms[keyOf(form)] ??= blank);

/** It has been sent. @param {string} form */
export const forgetTyping = (form) => void delete forms[keyOf(form)];

addEventListener("pagehide", () => sessionStorage.setItem(KEPT, JSON.stringify(forms)));
