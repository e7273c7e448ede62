// Requests to the Upperhand server.

import { setting } from "./settings.js";

/** A failure to show to the user. One that is `passing` may go away if the request is made again. */
export class Refusal extends Error {
  constructor(message, { passing = false } = {}) {
    super(message);
    this.passing = passing;
  }
}

/** GET `path`, or POST `body` to it. `key` replaces the GM's own. */
export async function request(path, { body, key = setting("key").trim(), signal } = {}) {
  if (!key) throw new Refusal("Enter the server's key in Upperhand's module settings.");
  const address = setting("address").trim().replace(/\/+$/, "");
  let response, answer;
  try {
    response = await fetch(`${address}/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal,
    });
    answer = await response.json();
  } catch {
    const advice = "Check the address in the module settings, and that the server runs.";
    throw new Refusal(`No Upperhand server answers at ${address}. ${advice}`, { passing: true });
  }
  if (response.ok) return answer;
  throw new Refusal(answer.detail, { passing: response.status === 429 || response.status >= 500 });
}

/** Notifications are HTML, and the server's messages quote users' names. */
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
