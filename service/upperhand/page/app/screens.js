// Which screen each address opens.

import { Problem } from "../core/api.js";
import { isOwner, me } from "../core/session.js";
import { characterScreen } from "../library/character.js";
import { newCharacterScreen } from "../library/new-character.js";
import { rosterScreen } from "../library/roster.js";
import { libraryScreen } from "../library/screen.js";
import { worldScreen } from "../library/world.js";
import { lobbyScreen } from "../play/lobby.js";
import { playScreen } from "../play/screen.js";
import { replayLobbyScreen } from "../replay/lobby.js";
import { replayScreen } from "../replay/screen.js";
import { adventureScreen } from "../results/adventure.js";
import { balanceScreen } from "../results/balance.js";
import { batchScreen } from "../results/batch.js";
import { coachingScreen } from "../results/coaching.js";
import { dayScreen } from "../results/day.js";
import { proposalScreen } from "../results/proposal.js";
import { simulationScreen } from "../results/simulation.js";
import { weighingScreen } from "../results/weighing.js";
import { builderScreen } from "../simulate/screen.js";

/** @typedef {(visit: import("../core/address.js").Visit) => Promise<import("../core/dom.js").Child>} Screen */

/** @type {[pattern: RegExp, section: string, screen: Screen][]} */
const SCREENS = [
  [/^\/simulate$/, "Simulate", builderScreen],
  [/^\/simulations\/([\w-]+)$/, "Simulate", simulationScreen],
  [/^\/batches\/([\w-]+)$/, "Simulate", batchScreen],
  [/^\/balances\/([\w-]+)$/, "Simulate", balanceScreen],
  [/^\/weighings\/([\w-]+)$/, "Simulate", weighingScreen],
  [/^\/proposals\/([\w-]+)$/, "Simulate", proposalScreen],
  [/^\/coachings\/([\w-]+)$/, "Simulate", coachingScreen],
  [/^\/adventures\/([\w-]+)$/, "Simulate", adventureScreen],
  [/^\/adventures\/([\w-]+)\/trials\/(\d+)$/, "Simulate", dayScreen],
  [/^\/play$/, "Play", lobbyScreen],
  [/^\/play\/([\w-]+)$/, "Play", playScreen],
  [/^\/replay$/, "Replay", replayLobbyScreen],
  [/^\/replay\/(contests\/[\w-]+)$/, "Replay", replayScreen],
  [/^\/replay\/(simulations\/[\w-]+\/trials\/\d+)$/, "Replay", replayScreen],
  [/^\/replay\/(batches\/[\w-]+\/matchups\/\d+\/trials\/\d+)$/, "Replay", replayScreen],
  [/^\/replay\/(adventures\/[\w-]+\/trials\/\d+\/scenes\/\d+)$/, "Replay", replayScreen],
  [/^\/library(?:\/(\w+))?$/, "Library", libraryScreen],
  [/^\/characters\/new$/, "Library", newCharacterScreen],
  [/^\/characters\/([\w-]+)$/, "Library", characterScreen],
  [/^\/rosters\/([\w-]+)$/, "Library", rosterScreen],
  [/^\/worlds\/([\w-]+)$/, "Library", worldScreen],
];

export const homePath = () => (isOwner() ? "/simulate" : `/play/${me()?.contest}`);

/** @param {string} path */
export function findScreen(path) {
  const isOpen = isOwner() || [homePath(), `/replay/contests/${me()?.contest}`].includes(path);
  for (const [pattern, section, screen] of SCREENS) {
    const match = pattern.exec(path);
    if (match && isOpen) return { section, screen, params: match.slice(1) };
  }
  const detail = isOpen
    ? "No screen has this address."
    : "Your link opens one contest, and this is not part of it.";
  throw new Problem({ status: 404, detail });
}
