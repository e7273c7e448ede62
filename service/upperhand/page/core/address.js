// The page's own addresses, all in the fragment.

/**
 * What the router hands a screen. `signal` aborts when the user leaves it.
 * @typedef {{params: string[], query: URLSearchParams, signal: AbortSignal}} Visit
 */

/** Open a screen, or open the present one afresh. @param {string} path */
export function go(path) {
  if (location.hash === `#${path}`) reload();
  else location.hash = path;
}

export function reload() {
  dispatchEvent(new Event("reopen"));
}

/**
 * Keep what a screen shows in its address, without opening the screen again.
 * @param {Record<string, string>} query
 */
export function keepInAddress(query) {
  const kept = new URLSearchParams(query);
  history.replaceState(history.state, "", `#${currentAddress().path}${kept.size ? "?" : ""}${kept}`);
}

export function currentAddress() {
  const [path, query] = location.hash.slice(1).split("?");
  return { path: path || "/", query: new URLSearchParams(query) };
}
