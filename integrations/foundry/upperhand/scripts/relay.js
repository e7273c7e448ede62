// Only the active GM's browser has the key. Moves and questions travel to it over Foundry's socket, and each
// answer goes back to the one user who asked.

import { Refusal, showingRefusals } from "./api.js";
import { isHost, sendCommand, stateFor } from "./contest.js";
import { MODULE } from "./settings.js";

const CHANNEL = `module.${MODULE}`;

const unanswered = new Map();

export const submit = (contest, command) => ask({ contest, command });

/** The state at `version`, as this user may see it. */
export const viewOf = (contest, version) => ask({ contest, version });

const serve = (user, { contest, command, version }) =>
  command ? sendCommand(user, contest, command) : stateFor(user, contest, version);

// Without `recipients`, Foundry's server would send it to everyone.
const send = (to, message) => game.socket.emit(CHANNEL, message, { recipients: [to] });

async function ask(question) {
  if (isHost()) return serve(game.user, question);
  const host = game.users.activeGM;
  if (!host) throw new Refusal("The GM must be online to take your move.");
  const id = foundry.utils.randomID();
  return new Promise((resolve, reject) => {
    unanswered.set(id, { resolve, reject });
    send(host.id, { ...question, id });
  });
}

export function listen() {
  // Foundry's server supplies `senderId`, so a player cannot pass as another.
  game.socket.on(CHANNEL, (message, senderId) => {
    const sender = game.users.get(senderId);
    if (message.contest && isHost()) {
      const reply = (fields) => send(senderId, { id: message.id, ...fields });
      showingRefusals(
        async () => reply({ answer: await serve(sender, message) }),
        (refusal) => reply({ refusal }),
      );
    } else if (sender?.isGM && unanswered.has(message.id)) {
      const { resolve, reject } = unanswered.get(message.id);
      unanswered.delete(message.id);
      if (message.refusal) reject(new Refusal(message.refusal));
      else resolve(message.answer);
    }
  });
}
