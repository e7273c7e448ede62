// Who is signed in. Each tab has its own key, so a GM's link and a player's can be open side by side.
// A workspace key is also kept for the whole browser, so that a new tab opens signed in.

const KEY = "upperhand.key";

export const ROLES = { owner: "Owner", gm: "Game master", player: "Player", spectator: "Spectator" };

/** @type {Api["Caller"] | null} */
let caller = null;

export function currentKey() {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

/** @param {string} key */
export function useKey(key) {
  sessionStorage.setItem(KEY, key);
  caller = null;
}

/** Move a `key` in the fragment out of the address bar and the history, into this tab. */
export function takeKeyFromAddress() {
  const fragment = location.hash.slice(1);
  const [path, query] = fragment.startsWith("/") ? fragment.split("?") : ["/", fragment];
  const rest = new URLSearchParams(query);
  const key = rest.get("key");
  if (key === null) return;
  useKey(key);
  rest.delete("key");
  history.replaceState(null, "", `#${path}${rest.size ? "?" : ""}${rest}`);
}

/** The server has said what the key allows. @param {Api["Caller"]} identified */
export function admit(identified) {
  const key = currentKey();
  caller = identified;
  if (key) sessionStorage.setItem(KEY, key);
  if (key && identified.role === "owner") localStorage.setItem(KEY, key);
}

export function signOut() {
  if (localStorage.getItem(KEY) === currentKey()) localStorage.removeItem(KEY);
  useKey("");
}

/** Whether this tab holds a link's key, in a browser that also keeps an owner's. */
export const isVisiting = () => ![null, currentKey()].includes(localStorage.getItem(KEY));

export const switchBack = () => useKey(localStorage.getItem(KEY) ?? "");

export const me = () => caller;
export const isOwner = () => caller?.role === "owner";
export const isGm = () => isOwner() || caller?.role === "gm";
export const mayWrite = () => caller !== null && !caller.read_only && caller.role !== "spectator";

export const isInCharge = () => isGm() && mayWrite();
export const mayGiveRolls = () => isGm() || Boolean(caller?.table_rolls);

/** Whether the caller is the player of this contestant. @param {string | null} id */
export const plays = (id) => id !== null && Boolean(caller?.contestants?.includes(id));

/** A whole address of this page. @param {string} path @param {Record<string, string>} query */
export function linkTo(path, query) {
  return `${location.origin}${location.pathname}#${path}${path && "?"}${new URLSearchParams(query)}`;
}
