// The public API, as the page calls it.

import { currentKey } from "./session.js";

/** @typedef {Record<string, string | number | null | undefined>} Query */
/** @typedef {{query?: Query, signal?: AbortSignal}} Options */

const RESEND_MS = 600;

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

/** @param {string} path @param {object} body @param {Options} [options] */
export const put = async (path, body, options) => (await send("PUT", path, options, body)).json();

/** @param {string} path */
export const remove = (path) => send("DELETE", path);

/** @param {string} path @param {Options} [options] */
export const getFile = async (path, options) => (await send("GET", path, options)).blob();

/**
 * A POST that stores. If the answer is lost it is sent once more, under the same idempotency key.
 * @param {string} path @param {object} [body] @param {Options} [options]
 */
export async function post(path, body, options) {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  try {
    return await (await send("POST", path, options, body, headers)).json();
  } catch (error) {
    if (!(error instanceof Problem) || error.status !== 0) throw error;
    await pause(RESEND_MS);
    return (await send("POST", path, options, body, headers)).json();
  }
}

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
  const response = await fetch(url, { method, headers, signal, body: content }).catch((error) => {
    if (isAbort(error)) throw error;
    throw new Problem({
      status: 0,
      code: "offline",
      detail: "The server does not answer. Is it still running?",
    });
  });
  if (response.ok) return response;
  if (response.headers.get("Content-Type")?.includes("problem+json"))
    throw new Problem(await response.json());
  throw new Problem({
    status: response.status,
    detail: `The server answered ${response.status}. Try again.`,
  });
}
