// Where the module hooks into Foundry.

import { showingRefusals } from "./api.js";
import { moveCard } from "./cards.js";
import { followContest, reveal, startContest } from "./contest.js";
import { element } from "./dom.js";
import { editSheets } from "./editor.js";
import { listen } from "./relay.js";
import { MODULE, registerSettings } from "./settings.js";
import { simulate } from "./simulate.js";

/** @type {[string, string, string, () => Promise<unknown>][]} */
const TOOLS = [
  ["upperhandStart", "Upperhand: start a contest", "fa-solid fa-hand-fist", startContest],
  ["upperhandSimulate", "Upperhand: simulate", "fa-solid fa-chart-simple", simulate],
  ["upperhandSheet", "Upperhand: sheet", "fa-solid fa-scroll", editSheets],
];

// Cards are drawn before `ready`, and need the socket.
Hooks.once("init", () => {
  registerSettings();
  listen();
});

Hooks.once("ready", followContest);

// When a GM comes or goes, another may be the active one.
Hooks.on("userConnected", (user) => user.isGM && followContest());

Hooks.on("updateToken", (_, changed) => changed.hidden === false && showingRefusals(reveal));

Hooks.on("getSceneControlButtons", ({ tokens: { tools } }) => {
  for (const [name, title, icon, work] of TOOLS) {
    const order = Object.keys(tools).length;
    const onChange = () => showingRefusals(work);
    tools[name] = { name, title, icon, order, button: true, visible: game.user.isGM, onChange };
  }
});

Hooks.on("renderChatMessageHTML", (message, html) => {
  // A card that a player made could get the GM to send a command of the player's choice.
  if (!message.author?.isGM) return;
  const move = message.getFlag(MODULE, "move");
  const draw = (card) => html.querySelector(".message-content")?.replaceChildren(card);
  if (!move) return;
  showingRefusals(
    async () => draw(await moveCard(move)),
    (refusal) => draw(element("p", {}, refusal)),
  );
});
