// The few globals of Foundry VTT 13 that the module uses. Each page is one user's browser: `?user=ID`.
// The world lies in localStorage, and a BroadcastChannel is the socket. The test sets `window.TOKENS`.
// As in Foundry, every browser has every chat message. `window.RECEIVED` is what came over its socket.

const collection = (items) => Object.assign(items, { get: (id) => items.find((each) => each.id === id) });
const stored = (name, otherwise) => JSON.parse(localStorage.getItem(name)) ?? otherwise;
const randomID = () => Math.random().toString(36).slice(2);
const store = (name, value) => localStorage.setItem(name, JSON.stringify(value));

function append(list, tag, html) {
  const item = Object.assign(document.createElement(tag), { innerHTML: html });
  return document.getElementById(list).appendChild(item);
}

const users = collection(["gm", "ann", "bob"].map((id) => ({ id, name: id, isGM: id === "gm" })));
users.activeGM = users.get("gm");
const user = users.get(new URLSearchParams(location.search).get("user"));

const flagsOf = (place, given = {}) => ({
  getFlag: (scope, name) => stored(`${place}.${scope}.${name}`, given[name]),
  setFlag: async (scope, name, value) => store(`${place}.${scope}.${name}`, value),
});

const STATUSES = ["dead", "unconscious", "stable", "prone", "poisoned", "paralyzed"];

/** As dnd5e's, it has only the fields of its schema, and no more hit points than its maximum. */
function dnd5eActor(system) {
  const statuses = new Set();
  return {
    statuses,
    async update(changes) {
      for (const [path, value] of Object.entries(changes)) {
        const known = /^system\.attributes\.(?:(hp)\.(value|temp|tempmax)|(death)\.(success|failure))$/;
        const [group, field] = path.match(known).slice(1).filter(Boolean);
        if (!Number.isInteger(value)) throw new Error(`${path} must be an integer`);
        (system.attributes[group] ??= {})[field] = value;
      }
      const { hp } = system.attributes;
      hp.value = Math.min(hp.value, hp.max + (hp.tempmax ?? 0));
    },
    async toggleStatusEffect(id, { active }) {
      if (!STATUSES.includes(id)) throw new Error(`Invalid status ID "${id}"`);
      statuses[active ? "add" : "delete"](id);
    },
  };
}

const combats = collection([]);

/** `turnEvents` counts the changes on which dnd5e would recover uses and roll recharges. */
async function createCombat({ scene: id, active }) {
  const combatants = collection([]);
  const changing =
    (work) =>
    async (...args) => {
      combat.turnEvents += args.at(-1).turnEvents !== false;
      work(...args);
    };
  const combat = {
    ...{ active, scene: game.scenes.get(id), combatants, round: 0, turn: null, turnEvents: 0 },
    get turns() {
      const score = ({ initiative }) => initiative ?? -Infinity;
      return combatants.toSorted((a, b) => score(b) - score(a) || (a.id > b.id ? 1 : -1));
    },
    update: changing((changes) => Object.assign(combat, changes)),
    createEmbeddedDocuments: changing((_, all) =>
      combatants.push(...all.map((each) => ({ ...each, id: randomID() }))),
    ),
    updateEmbeddedDocuments: changing((_, all) =>
      all.forEach((each) => Object.assign(combatants.get(each._id), each)),
    ),
  };
  combats.push(combat);
  return combat;
}

const tokens = collection(
  window.TOKENS.map(({ owner, system = {}, items = [], sheet, ...token }) => ({
    hidden: false,
    ...token,
    ...flagsOf(`token.${token.id}`),
    async update(changes) {
      callHooks("updateToken", Object.assign(this, changes), changes);
    },
    actor: {
      ...(window.SYSTEM === "dnd5e" && dnd5eActor(system)),
      ...flagsOf(`actor.${token.id}`, { sheet: sheet && JSON.stringify({ sheet }) }),
      toObject: () => structuredClone({ name: token.name, type: "npc", system, items }),
      system,
      items,
      hasPlayerOwner: Boolean(owner),
      testUserPermission: (who, level) => level === "OWNER" && (who.isGM || who.id === owner),
    },
  })),
);
const scene = { id: "scene", name: "The bridge", tokens };

const hooks = [];
const callHooks = (name, ...args) => hooks.forEach(([hook, work]) => hook === name && work(...args));
const hook = (name, work) => hooks.push([name, work]);

const settings = new Map();
const placeOf = (name) => (settings.get(name).scope === "client" ? `${user.id}.${name}` : `world.${name}`);
const socket = new BroadcastChannel("socket");

const messages = () =>
  stored("messages", []).map((data) => ({
    ...data,
    author: users.get(data.author),
    getFlag: (scope, name) => data.flags?.[scope]?.[name],
  }));

function drawChat() {
  const visible = messages().filter(({ whisper = [] }) => !whisper.length || whisper.includes(user.id));
  for (const item of document.querySelectorAll("#chat > li")) {
    if (!visible.some(({ id }) => id === item.id)) item.remove();
  }
  for (const message of visible.filter(({ id }) => !document.getElementById(id))) {
    // As Foundry does, inline rolls and links are found in the text once it is parsed.
    const item = append("chat", "li", `<div class="message-content">${message.content}</div>`);
    item.classList.toggle("enriched", /\[\[.*\]\]|@\w+\[.*\]/.test(item.textContent));
    item.id = message.id;
    callHooks("renderChatMessageHTML", message, item);
  }
}

function storeMessages(all) {
  store("messages", all);
  drawChat();
}

const TERMS = {
  Die({ number, faces, results }) {
    const isFace = ({ result, active }) => active === true && result >= 1 && result <= faces;
    if (results.length !== number || !results.every(isFace))
      throw new Error("These are not the die's faces.");
    return [`${number}d${faces}`, results.reduce((sum, { result }) => sum + result, 0)];
  },
  OperatorTerm: ({ operator }) => [operator, operator],
  NumericTerm: ({ number }) => [number, number],
};

function rollFromData(data) {
  const terms = data.terms.map((term) => TERMS[term.class](term));
  const [formula, sum] = [0, 1].map((part) => terms.map((term) => term[part]).join(" "));
  if (data.evaluated !== true || formula !== data.formula || (0, eval)(sum) !== data.total) {
    throw new Error(`This roll does not add up: ${JSON.stringify(data)}`);
  }
  return { ...data, render: async () => `<div class="dice-roll">${formula} = ${data.total}</div>` };
}

/** As Foundry does, it takes a bare <div> and copies its HTML. */
function prompt({ content, ok }) {
  if (content.tagName !== "DIV" || content.attributes.length) throw new Error("The content is no bare div.");
  const dialog = append("dialogs", "form", `${content.innerHTML}<button>${ok.label}</button>`);
  return new Promise((resolve) => {
    dialog.onsubmit = (event) => {
      event.preventDefault();
      resolve(ok.callback?.(event, event.submitter));
      dialog.remove();
    };
  });
}

const notify = (level) => (html) => (append("notifications", "li", html).className = level);

Object.assign(window, {
  Hooks: { on: hook, once: hook },
  Roll: { fromData: rollFromData },
  canvas: { scene, tokens: { controlled: tokens.map((document) => ({ document })) } },
  ui: { notifications: { info: notify("info"), warn: notify("warn"), error: notify("error") } },
  RECEIVED: [],
  CONFIG: { statusEffects: STATUSES.map((id) => ({ id })) },
  Combat: { create: createCombat },
  foundry: {
    applications: { api: { DialogV2: { prompt } } },
    utils: { escapeHTML: (text) => new Option(text).innerHTML, randomID },
  },
  ChatMessage: {
    create: async (data) =>
      storeMessages([...stored("messages", []), { ...data, id: randomID(), author: user.id }]),
    deleteDocuments: async (ids) =>
      storeMessages(stored("messages", []).filter(({ id }) => !ids.includes(id))),
    getSpeaker: ({ token }) => ({ token: token.id, alias: token.name }),
  },
  game: {
    user,
    users,
    combats,
    system: { id: window.SYSTEM },
    scenes: collection([scene]),
    get messages() {
      return messages();
    },
    settings: {
      register: (_, name, options) => settings.set(name, options),
      get: (_, name) => stored(placeOf(name), settings.get(name).default),
      set: async (_, name, value) => store(placeOf(name), value),
    },
    socket: {
      emit: (channel, message, options) =>
        socket.postMessage(JSON.stringify([channel, message, user.id, options?.recipients])),
      on: (wanted, work) =>
        socket.addEventListener("message", ({ data }) => {
          const [channel, message, sender, recipients] = JSON.parse(data);
          if (recipients && !recipients.includes(user.id)) return;
          window.RECEIVED.push(message);
          if (channel === wanted) work(message, sender);
        }),
    },
  },
});

const MODULE = "/integrations/foundry/upperhand";
const manifest = await (await fetch(`${MODULE}/module.json`)).json();
await Promise.all(manifest.esmodules.map((path) => import(`${MODULE}/${path}`)));

callHooks("init");
const controls = { tokens: { tools: {} } };
callHooks("getSceneControlButtons", controls);
for (const tool of Object.values(controls.tokens.tools).filter(({ visible }) => visible)) {
  append("tools", "button", tool.title).onclick = tool.onChange;
}
addEventListener("storage", drawChat);
drawChat();
callHooks("ready");
document.body.className = "ready";
