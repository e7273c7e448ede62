// The active GM's browser runs the contest: it posts the events, deals the cards and sends everyone's moves.

import { writableAmong, writeActors } from "./actors.js";
import { Refusal, notify, request, showingRefusals } from "./api.js";
import { MODULE, setting } from "./settings.js";
import { selection, setupOf } from "./setup.js";
import { writeTracker } from "./tracker.js";
import { aliasesOf, movesOfUnseen, tokenOf, withRevealedNames } from "./unseen.js";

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
  const isMirrored = game.system.id === "dnd5e" && step.state.ruleset === "d20";
  const mirrored = isMirrored && { writable: writableAmong(chosen, step.state), written: step.version };
  await remember({ id: step.id, scene: canvas.scene?.id, contestants, unseen, after: 0, ...mirrored });
  followContest();
}

/** Post the contest's events until it ends, from where the chat log left off. */
export function followContest() {
  following.abort();
  const { signal } = (following = new AbortController());
  showingRefusals(async () => {
    let dealt = null;
    let trouble = null;
    while (isHost() && setting("contest").id && !signal.aborted) {
      try {
        dealt = await catchUp(setting("contest"), dealt, signal);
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

/** Those whose tokens the GM has revealed come into the players' sight. */
export async function reveal() {
  const contest = setting("contest");
  if (!isHost() || !contest.id) return;
  const { contestants } = await request(`contests/${contest.id}`);
  for (const { id, unseen } of contestants) {
    const body = { type: "adjust", actor: id, unseen: false };
    if (unseen && tokenOf(contest, id)?.hidden === false)
      await request(`contests/${contest.id}/commands`, { body });
  }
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

/** Returns the version whose cards lie in the chat log. */
async function catchUp(contest, dealt, signal) {
  // The chat log is public, so it is written from what a spectator may see.
  const key = await tokenFor(contest, SPECTATOR);
  let { after } = contest;
  const query = `format=foundry&after=${after}&wait=${dealt === after ? WAIT_SECONDS : 0}`;
  for (const post of (await request(`contests/${contest.id}/posts?${query}`, { key, signal })).items) {
    if (signal.aborted) return dealt;
    await show(contest, post);
    after = post.seq;
    if (!signal.aborted) await remember({ ...contest, after });
  }
  if (dealt === after) return dealt;
  const state = await request(`contests/${contest.id}`, { key, signal });
  if (state.version !== after) return dealt;
  const wholeAt = (version) => request(`contests/${contest.id}?at=${version}`, { signal });
  const whole = await wholeAt(after);
  if (contest.written) {
    await mirror(contest, await wholeAt(contest.written), whole);
    if (!signal.aborted) await remember({ ...contest, after, written: after });
  }
  await deal(contest, state, whole);
  if (state.status === "ended" && !signal.aborted) await remember({});
  return after;
}

/** If Foundry refuses a change, play goes on. */
async function mirror(contest, before, state) {
  const tell = (error) => notify("error", `Foundry is out of step: ${error.message}`);
  await writeActors(contest, before, state).catch(tell);
  await writeTracker(contest, state).catch(tell);
}

async function show(contest, post) {
  const rolls = (post.rolls ?? []).map((data) => Roll.fromData(data));
  // Foundry draws a message's rolls by itself only if the message has no HTML of its own.
  const dice = await Promise.all(rolls.map((roll) => roll.render()));
  const content = withRevealedNames(post.content, contest) + dice.join("");
  await ChatMessage.create({ content, rolls, speaker: speakerFor(contest, post.speaker) });
}

/** `state` is a spectator's, and `whole` the GM's. */
async function deal(contest, state, whole) {
  const stale = game.messages.filter((message) => Boolean(message.getFlag(MODULE, "move")));
  await ChatMessage.deleteDocuments(stale.map((message) => message.id));
  // One card, which names nobody, stands for all the moves of the unseen.
  const unseen = movesOfUnseen(whole).length ? [{ contestant: null, command: "unseen" }] : [];
  for (const { contestant, command } of [...state.awaiting, ...unseen]) {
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
