// The bar above every screen.

import { go, reload } from "../core/address.js";
import { h } from "../core/dom.js";
import { isOwner, isVisiting, me, ROLES, signOut, switchBack } from "../core/session.js";
import { button, iconButton } from "../ui/buttons.js";
import { icon } from "../ui/icons.js";

const THEME = "upperhand.theme";

/** @param {string | null} section the one that is open */
export function topBar(section) {
  const caller = me();
  const links = sections().map(([label, path, picture]) =>
    h("a", { href: `#${path}`, "aria-current": label === section && "page" }, icon(picture), label),
  );
  const leave = () => {
    signOut();
    go("/");
  };
  const comeBack = () => {
    switchBack();
    reload();
  };
  return [
    h("a.brand", { href: "#/" }, h("img", { src: "page/assets/icon.svg", alt: "" }), "Upperhand"),
    links.length > 0 && h("nav", { "aria-label": "Sections" }, links),
    h(
      "div.tools",
      caller &&
        !isOwner() &&
        h("span.role", ROLES[caller.role], caller.read_only && caller.role !== "spectator" && " (read-only)"),
      !isOwner() && isVisiting() && button("Switch back", comeBack, { name: "Switch back to your own key" }),
      iconButton("theme", "Switch between light and dark", switchTheme),
      isOwner() && iconButton("leave", "Sign out", leave),
    ),
  ];
}

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
}

/** Switching back to the system's theme follows the system again. */
function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.getItem(THEME) ?? system) === "dark" ? "light" : "dark";
  if (next === system) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, next);
  applyTheme();
}

/** @returns {[label: string, path: string, picture: import("../ui/icons.js").IconName][]} */
function sections() {
  const caller = me();
  if (!caller) return [];
  if (!isOwner()) {
    return [
      ["Play", `/play/${caller.contest}`, "die"],
      ["Replay", `/replay/contests/${caller.contest}`, "replay"],
    ];
  }
  return [
    ["Simulate", "/simulate", "chart"],
    ["Play", "/play", "die"],
    ["Replay", "/replay", "replay"],
    ["Library", "/library", "book"],
  ];
}
