// Requests to the Upperhand server.

import { obstacle } from "./reach.js";
import { setting } from "./settings.js";

/** A failure to show to the user. One that is `passing` may go away if the request is made again. */
export class Refusal extends Error {
  constructor(message, { passing = false } = {}) {
    super(message);
    this.passing = passing;
  }
}

/**
 * GET `path`, or POST `body` to it: a text as it is, anything else as JSON. `key` replaces the GM's own.
 * @param {string} path
 * @param {{ body?: unknown, key?: string, signal?: AbortSignal }} options
 */
export async function request(path, { body, key = setting("key").trim(), signal } = {}) {
  if (!key) throw new Refusal("Enter the server's key in Upperhand's module settings.");
  const address = setting("address").trim().replace(/\/+$/, "");
  let response, answer;
  try {
    response = await fetch(`${address}/v1/${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { Authorization: `Bearer ${key}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
      signal,
    });
    answer = await response.json();
  } catch {
    const advice = "Check the address in the module settings, and that the server runs.";
    const isAway = signal?.aborted || (response && response.status >= 500);
    const cause = isAway ? null : await obstacle(address);
    throw new Refusal(cause ?? `No Upperhand server answers at ${address}. ${advice}`, { passing: true });
  }
  if (response.ok) return answer;
  throw new Refusal(answer.detail, { passing: response.status === 429 || response.status >= 500 });
}

/**
 * Notifications are HTML, and the server's messages quote users' names.
 * @param {"info" | "warn" | "error"} level
 * @param {string} text
 */
export function notify(level, text) {
  ui.notifications[level](foundry.utils.escapeHTML(`Upperhand: ${text}`));
}

export async function showingRefusals(work, show = (text) => notify("error", text)) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show(error.message);
  }
}
