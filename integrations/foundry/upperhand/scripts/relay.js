// Only the GM's browser has the key, so moves travel to it over Foundry's socket, and refusals back.

import { Refusal, notify, showingRefusals } from "./api.js";
import { isHost, sendCommand } from "./contest.js";
import { MODULE } from "./settings.js";

const CHANNEL = `module.${MODULE}`;

export async function submit(contest, command) {
  if (isHost()) return sendCommand(game.user, contest, command);
  if (!game.users.activeGM) throw new Refusal("The GM must be online to take your move.");
  game.socket.emit(CHANNEL, { contest, command });
}

export function listen() {
  // Foundry's server supplies `sender`, so a player cannot pass as another.
  game.socket.on(CHANNEL, (message, sender) => {
    if (message.refusal) {
      if (message.to === game.user.id) notify("error", message.refusal);
    } else if (isHost()) {
      showingRefusals(
        () => sendCommand(game.users.get(sender), message.contest, message.command),
        (refusal) => game.socket.emit(CHANNEL, { to: sender, refusal }),
      );
    }
  });
}
