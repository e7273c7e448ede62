// The active GM's browser runs the contest: it posts the events, deals the cards and sends everyone's moves.

import { Refusal, notify, request, showingRefusals } from "./api.js";
import { MODULE, setting } from "./settings.js";
import { selection, setupOf } from "./setup.js";
import { aliasesOf, tokenOf, withRevealedNames } from "./unseen.js";

const WAIT_SECONDS = 25;
const RETRY_MS = 2000;
const SPECTATOR = { role: "spectator", read_only: true };

let following = new AbortController();

export const isHost = () => game.users.activeGM?.id === game.user.id;

export async function startContest() {
  if (!isHost()) throw new Refusal(`Only ${game.users.activeGM?.name}, the active GM, can start a contest.`);
  const chosen = selection();
  const aliases = aliasesOf(chosen);
  const step = await request("contests", { body: await setupOf(chosen, aliases) });
  step.warnings.forEach((warning) => notify("warn", warning));
  following.abort();
  const contestants = step.state.contestants.map((each) => each.id);
  const unseen = Object.fromEntries(
    step.state.contestants
      .filter(({ id }) => aliases[id])
      .map(({ id, name, label }) => [id, { alias: name, label: label ?? name }]),
  );
  await remember({ id: step.id, scene: canvas.scene?.id, contestants, unseen, after: 0 });
  followContest();
}

/** Post the contest's events until it ends, from where the chat log left off. */
export function followContest() {
  following.abort();
  const { signal } = (following = new AbortController());
  showingRefusals(async () => {
    const versions = { dealt: 0, known: 0 };
    let trouble = null;
    while (isHost() && setting("contest").id && !signal.aborted) {
      try {
        await catchUp(setting("contest"), versions, signal);
        trouble = null;
      } catch (error) {
        if (!error.passing) throw error;
        if (!signal.aborted && trouble !== error.message) notify("warn", (trouble = error.message));
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  });
}

/** A player's move goes with a player's token, so the server decides what they may do. */
export async function sendCommand(user, contestId, command) {
  const contest = current(contestId);
  const key = user.isGM ? undefined : await playersToken(user, contest);
  if (key === null) throw new Refusal("You own none of the tokens in this contest.");
  await request(`contests/${contest.id}/commands`, { body: { ...command }, key });
}

/** Read with the user's own token too, so the server decides what they may see. */
export async function stateFor(user, contestId, version) {
  const contest = current(contestId);
  const key = user.isGM
    ? undefined
    : ((await playersToken(user, contest)) ?? (await tokenFor(contest, SPECTATOR)));
  return request(`contests/${contest.id}?at=${Number(version)}`, { key });
}

function current(contestId) {
  const contest = setting("contest");
  if (contestId !== contest.id) throw new Refusal("That contest is no longer being played here.");
  return contest;
}

async function playersToken(user, contest) {
  const contestants = contest.contestants.filter((id) => owns(user, contest, id));
  return contestants.length ? tokenFor(contest, { role: "player", contestants }) : null;
}

/** The chat log has the cards of version `dealt`, and the contest is `known` to have reached the other. */
async function catchUp(contest, versions, signal) {
  // The chat log is public, so it is written from what a spectator may see.
  const key = await tokenFor(contest, SPECTATOR);
  const path = `contests/${contest.id}`;
  let { after } = contest;
  const wait = after && after === versions.dealt ? WAIT_SECONDS : 0;
  const page = await request(`${path}/posts?format=foundry&after=${after}&wait=${wait}`, { key, signal });
  const reach = async (seq) => {
    if (seq > after && !signal.aborted) await remember({ ...contest, after: (after = seq) });
  };
  for (const post of page.items) {
    if (signal.aborted) return;
    await show(contest, post);
    await reach(post.seq);
  }
  // A secret note has no post.
  await reach(Number(page.next ?? versions.known));
  if (page.next) return;
  const state = await request(path, { key, signal });
  versions.known = state.version;
  if (state.version !== after || after === versions.dealt) return;
  await deal(contest, state);
  versions.dealt = after;
  if (state.status === "ended" && !signal.aborted) await remember({});
}

async function show(contest, post) {
  const rolls = (post.rolls ?? []).map((data) => Roll.fromData(data));
  // Foundry draws a message's rolls by itself only if the message has no HTML of its own.
  const dice = await Promise.all(rolls.map((roll) => roll.render()));
  const content = withRevealedNames(post.content, contest) + dice.join("");
  await ChatMessage.create({ content, rolls, speaker: speakerFor(contest, post.speaker) });
}

async function deal(contest, state) {
  const stale = game.messages.filter((message) => Boolean(message.getFlag(MODULE, "move")));
  await ChatMessage.deleteDocuments(stale.map((message) => message.id));
  for (const { contestant, command } of state.awaiting) {
    const mayMove = (user) => user.isGM || (command !== "ruling" && owns(user, contest, contestant));
    await ChatMessage.create({
      content: "<p>A move is awaited.</p>",
      speaker: speakerFor(contest, contestant),
      whisper: command === "initiative" ? [] : game.users.filter(mayMove).map((user) => user.id),
      flags: { [MODULE]: { move: { contest: contest.id, version: state.version, contestant, command } } },
    });
  }
}

const tokens = new Map();

async function tokenFor(contest, wanted) {
  const name = JSON.stringify([contest.id, wanted]);
  if (!tokens.has(name)) {
    tokens.set(name, (await request(`contests/${contest.id}/tokens`, { body: wanted })).token);
  }
  return tokens.get(name);
}

const remember = (contest) => game.settings.set(MODULE, "contest", contest);

const owns = (user, contest, id) => tokenOf(contest, id)?.actor?.testUserPermission(user, "OWNER");

function speakerFor(contest, id) {
  const token = tokenOf(contest, id);
  return token && !token.hidden ? ChatMessage.getSpeaker({ token }) : { alias: "Upperhand" };
}
