// From the builder to the table.

import { go } from "../core/address.js";
import { post } from "../core/api.js";
import { plainWords } from "../core/wording.js";
import { toast } from "../ui/toast.js";

/** @param {Api["Setup"]} setup */
export const startContest = (setup) => start("/v1/contests", setup);

/** Stored characters enter as they now stand. @param {Api["Adventure"]} adventure @param {string} scene */
export const startScene = (adventure, scene) => start("/v1/scenes", { adventure, scene });

/** The same, of an adventure that was simulated. @param {string} id @param {string} scene */
export const startSceneOfRun = (id, scene) => start(`/v1/adventures/${id}/contests`, { scene });

/** @param {string} path @param {object} request */
async function start(path, request) {
  /** @type {Api["Step"]} */
  const step = await post(path, request);
  if (step.warnings.length) toast(plainWords(step.warnings.join(" ")));
  go(`/play/${step.id}`);
}
