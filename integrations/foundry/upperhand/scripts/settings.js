// The key is a client setting, because Foundry sends every world setting to every player.

export const MODULE = "upperhand";

/**
 * @template {ClientSettings.KeyFor<"upperhand">} Name
 * @param {Name} name
 */
export const setting = (name) => game.settings.get(MODULE, name);

export function registerSettings() {
  const register = (name, options) => game.settings.register(MODULE, name, { config: true, ...options });
  register("address", {
    name: "Server address",
    hint: "As the GM's browser reaches it. Under an https Foundry, one on another machine needs https.",
    scope: "world",
    type: String,
    default: "http://127.0.0.1:8000",
  });
  register("key", {
    name: "Key",
    hint: "A workspace key. It stays in this browser, and only the GM needs one.",
    scope: "client",
    type: String,
    default: "",
  });
  register("autoNpcs", {
    name: "NPCs play themselves",
    hint: "Against players, tokens that no player owns follow their tactics.",
    scope: "world",
    type: Boolean,
    default: true,
  });
  register("terms", {
    name: "Terms",
    hint: 'Fields for every set-up, as JSON: {"world": "ID", "effort": "after"}',
    scope: "world",
    type: String,
    default: "",
  });
  register("contest", { scope: "world", config: false, type: Object, default: {} });
}
