// The scenes of one trial of an adventure, to go from one to the next.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";

/** Nothing unless a scene is being replayed. @param {string} source @param {AbortSignal} signal */
export async function sceneTabs(source, signal) {
  const [trial, shown] = source.split("/scenes/");
  if (!shown) return null;
  /** @type {Api["AdventureTrial"]} */
  const { scenes } = await get(`/v1/${trial}`, { signal });
  const tab = (/** @type {Api["TrialScene"]} */ { index, name, events, text }) => {
    const href = `#/replay/${trial}/scenes/${index}`;
    const isShown = index === Number(shown);
    return events
      ? h("a", { href, title: text, "aria-current": isShown && "page" }, name)
      : h("span", { title: text }, name);
  };
  return h("nav.tabs.scene-tabs", { "aria-label": "Scenes" }, scenes.map(tab));
}
