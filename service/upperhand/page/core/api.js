// The public API, as the page calls it.

import { holdPresses } from "./gestures.js";
import { currentKey, isOwner } from "./session.js";

/** @typedef {Record<string, string | number | null | undefined>} Query */
/** @typedef {{query?: Query, signal?: AbortSignal}} Options */

const RESEND_MS = 600;
const PROBE_MS = 3000;
/** A request past the caller's share did nothing, so it is made again: so often, if told to wait so little. */
const BUSY_RETRIES = 2;
const BUSY_SECONDS = 5;

/** By path, the last POST whose answer was lost. @type {Map<string, {request: string, key: string}>} */
const unanswered = new Map();
/** @type {Promise<void> | null} */
let probing = null;

/** A refusal, with the fields that it names. `status` is 0 when the server was not reached. */
export class Problem extends Error {
  /** @param {Partial<Api["Problem"]> & {detail: string}} problem */
  constructor({ detail, status = 422, code = "invalid", field, errors = [] }) {
    super(detail);
    this.status = status;
    this.code = code;
    /** @type {Api["Fault"][]} */
    this.faults = errors.length ? errors : [{ field: field ?? "", detail }];
  }

  /** Whether the same request may well succeed in a moment. */
  get isPassing() {
    return this.status === 0 || this.status === 429 || this.status >= 502;
  }
}

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/** @param {string} path @param {Options} [options] */
export const get = async (path, options) => (await send("GET", path, options)).json();

/** A POST that stores nothing. @param {string} path @param {object} body @param {Options} [options] */
export const ask = async (path, body, options) => (await send("POST", path, options, body)).json();

/** The same, answered with a file. @param {string} path @param {object} body */
export const askFile = async (path, body) => (await send("POST", path, {}, body)).blob();

/** @param {string} path @param {object} body @param {Options} [options] */
export const put = async (path, body, options) => (await store("PUT", path, options, body)).json();

/** @param {string} path @param {object} body */
export const patch = async (path, body) => (await store("PATCH", path, {}, body)).json();

/** @param {string} path */
export const remove = (path) => store("DELETE", path);

/** @param {string} path @param {Options} [options] */
export const getFile = async (path, options) => (await send("GET", path, options)).blob();

/**
 * A POST that stores. If the answer is lost it is sent once more under the same idempotency key, and so it is
 * when the user then asks for the same again.
 * @param {string} path @param {object} [body] @param {Options} [options]
 */
export async function post(path, body, options) {
  const what = body instanceof File ? [body.name, body.size, body.lastModified] : body;
  const request = JSON.stringify([what, options?.query]);
  const lost = unanswered.get(path);
  const key = lost?.request === request ? lost.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  const attempt = async () => {
    const response = await store("POST", path, options, body, { "Idempotency-Key": key });
    return response.json().catch(unreached);
  };
  unanswered.delete(path);
  try {
    return await attempt().catch(async (error) => {
      if (!(error instanceof Problem) || error.status !== 0) throw error;
      await pause(RESEND_MS);
      return attempt();
    });
  } catch (error) {
    if (error instanceof Problem && error.isPassing) unanswered.set(path, { request, key });
    throw error;
  }
}

/** The user has seen what came of their last POST, so the same again is meant again. @param {string} path */
export const forgetUnanswered = (path) => unanswered.delete(path);

/** Every item of a paged list. @param {string} path @param {Options} options @returns {Promise<any[]>} */
export async function getAll(path, { query, signal }) {
  const items = [];
  let after = null;
  do {
    const page = await get(path, { query: { ...query, after }, signal });
    items.push(...page.items);
    after = page.next;
  } while (after !== null);
  return items;
}

/**
 * The events after `after`, up to `last` or the end. A page holds fewer than were asked for when they are large.
 * @param {string} path @param {number} after @param {number} last @param {Options} options @returns {Promise<any[]>}
 */
export async function getEvents(path, after, last, { query, signal }) {
  const events = [];
  for (let read = Math.max(after, 0); read < last; read = events.at(-1).seq) {
    const page = await get(path, { query: { ...query, after: read, limit: last - read }, signal });
    events.push(...(page.items ?? page.events));
    if (page.next === null) break;
  }
  return events;
}

/** @param {number} ms @returns {Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @param {string} method @param {string} path @param {Options} [options]
 * @param {object} [body] JSON, or a file to upload as it is
 * @param {Record<string, string>} [extraHeaders]
 */
async function send(method, path, { query = {}, signal } = {}, body, extraHeaders) {
  // Relative, so that the page works behind a proxy that adds a prefix.
  const url = new URL(`.${path}`, document.baseURI);
  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined && value !== "") url.searchParams.set(name, String(value));
  }
  const key = currentKey() ?? "";
  if (!/^[ -~]*$/.test(key)) {
    throw new Problem({ status: 401, detail: "this key holds characters that no key has; copy it again" });
  }
  const headers = new Headers({ Authorization: `Bearer ${key}`, ...extraHeaders });
  const content = body instanceof Blob ? body : JSON.stringify(body);
  if (typeof content === "string") headers.set("Content-Type", "application/json");
  const response = await fetchInTurn(url, { method, headers, signal, body: content }).catch(unreached);
  if (response.ok) return response;
  if (response.headers.get("Content-Type")?.includes("problem+json"))
    throw new Problem(inTableWords(await response.json()));
  throw new Problem({
    status: response.status,
    detail: `The server answered ${response.status}. Try again.`,
  });
}

/** @param {URL} url @param {RequestInit} request */
async function fetchInTurn(url, request) {
  for (let retries = 0; ; retries++) {
    const response = await fetch(url, request);
    const seconds = Number(response.headers.get("Retry-After") ?? Infinity);
    if (response.status !== 429 || retries === BUSY_RETRIES || seconds > BUSY_SECONDS) return response;
    await pause(1000 * seconds);
  }
}

/** Shares and their settings mean something only to whoever runs the server. @param {Api["Problem"]} problem */
function inTableWords(problem) {
  const setting = problem.status === 429 && /some are over, or raise (\w+)/.exec(problem.detail)?.[1];
  if (!setting) return problem;
  const mend = isOwner() ? ` If this happens often, raise ${setting}.` : "";
  return { ...problem, detail: `The server is too busy for this just now. Try again in a moment.${mend}` };
}

/** Says `stored`, on which the screen asks again for all that it shows. @type {typeof send} */
async function store(...request) {
  holdPresses();
  const response = await send(...request);
  dispatchEvent(new Event("stored"));
  return response;
}

/** @param {unknown} error @returns {never} */
function unreached(error) {
  if (isAbort(error)) throw error;
  probing ??= probe();
  throw new Problem({
    status: 0,
    code: "offline",
    detail: "The server does not answer. Is it still running?",
  });
}

/** Says `reconnected` once the server answers again, so that what told of its silence can go. */
async function probe() {
  let response = null;
  while (!response?.ok) {
    await pause(PROBE_MS);
    response = await fetch(new URL("./healthz", document.baseURI)).catch(() => null);
  }
  probing = null;
  dispatchEvent(new Event("reconnected"));
}
