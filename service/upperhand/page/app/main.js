// Where the page starts: every change of address opens one screen.

import { currentAddress, reload } from "../core/address.js";
import { get, Problem } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { watchGestures } from "../core/gestures.js";
import { forgetSaid } from "../core/said.js";
import { admit, currentKey, me, takeKeyFromAddress } from "../core/session.js";
import { errorState, loadingState } from "../ui/blocks.js";
import { closeDialogs } from "../ui/dialog.js";
import { dropStaleToast, toasts } from "../ui/toast.js";
import { findScreen, homePath } from "./screens.js";
import { applyTheme, topBar } from "./shell.js";
import { signInScreen } from "./sign-in.js";

const bar = h("header.top-bar");
const main = h("main");
let visit = new AbortController();
/** How far down each screen was when the user left it. @type {Map<string, number>} */
const places = new Map();
let openPath = "";

/** A screen that is drawn `afresh` keeps its place and its focus. @param {boolean} afresh */
async function open(afresh) {
  places.set(openPath, scrollY);
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  takeKeyFromAddress();
  closeDialogs();
  forgetSaid();
  dropStaleToast();
  if (afresh) main.ariaBusy = "true";
  else fill(main, loadingState());
  const content = await screenFor(signal).catch((error) => (signal.aborted ? null : failure(error)));
  if (signal.aborted) return;
  if (!me()) fill(bar, topBar(null));
  main.ariaBusy = null;
  refill(main, content);
  openPath = currentAddress().path;
  if (afresh) return;
  // Back and Forward come to an entry of the history that has this mark. A shelf always keeps its place.
  const isReturn = history.state === "seen" || openPath.startsWith("/library");
  history.replaceState("seen", "");
  scrollTo(0, (isReturn && places.get(openPath)) || 0);
  main.querySelector("h1")?.focus({ preventScroll: true });
}

/** The tab is named after the screen's heading, whenever that is drawn. */
function nameTab() {
  const heading = main.querySelector("h1");
  const title = heading ? `${heading.textContent} · Upperhand` : "Upperhand";
  if (document.title !== title) document.title = title;
}

/** @param {AbortSignal} signal */
async function screenFor(signal) {
  if (!currentKey()) return signInScreen();
  if (!me()) admit(await get("/v1/me", { signal }));
  if (currentAddress().path === "/") history.replaceState(null, "", `#${homePath()}`);
  const { path, query } = currentAddress();
  const { section, screen, params } = findScreen(path);
  fill(bar, topBar(section));
  return screen({ params, query, signal });
}

/** @param {unknown} error */
function failure(error) {
  if (!(error instanceof Problem)) reportError(error);
  else if (error.status === 401) return signInScreen(error);
  if (error instanceof Problem && error.status === 0) addEventListener("reconnected", reload, visit);
  return [h("h1.unseen", { tabindex: -1 }, "Error"), errorState(error, reload)];
}

history.scrollRestoration = "manual";
watchGestures();
new MutationObserver(nameTab).observe(main, { childList: true, subtree: true });
applyTheme();
fill(bar, topBar(null));
document.body.append(bar, main, toasts);
addEventListener("hashchange", () => open(false));
addEventListener("reopen", () => open(true));
void open(false);
