// Odds, advice and curves are worked out by the workers while the request waits. The user is told what for.

import { get, pause, Problem } from "./api.js";

const SLOW_MS = 1500;
const RETRY_MS = 3000;

export const COMPILING =
  "Compiling the kernel for this kind of fight. This is done once, and takes some seconds.";
const NO_WORKER = "Waiting for a worker, since none is running yet.";

/**
 * `onWait` hears why the answer is slow.
 * @param {string} path @param {import("./api.js").Options} options @param {(why: string) => void} onWait
 */
export async function question(path, options, onWait) {
  let isOpen = true;
  const explain = async () => {
    for (await pause(SLOW_MS); isOpen; await pause(SLOW_MS)) {
      const why = (await isCompiling()) ? COMPILING : "Still working it out.";
      if (isOpen) onWait(why);
    }
  };
  void explain();
  try {
    return await get(path, options);
  } finally {
    isOpen = false;
  }
}

/** The same, asked again for as long as the server is away, busy or without a worker. @type {typeof question} */
export async function standingQuestion(path, options, onWait) {
  for (;;) {
    try {
      return await question(path, options, onWait);
    } catch (error) {
      const isNoWorker = error instanceof Problem && error.code === "no_worker";
      if (!isNoWorker && !(error instanceof Problem && [0, 429].includes(error.status))) throw error;
      onWait(isNoWorker ? NO_WORKER : "Waiting for the server.");
      await pause(RETRY_MS);
    }
  }
}

/** Whether some job or question waits for the kernel to compile. @returns {Promise<boolean>} */
export const isCompiling = () =>
  get("/readyz").then(
    (health) => Boolean(health.compiling),
    () => false,
  );
