// The scenes of one trial of an adventure, to go from one to the next.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { report } from "../ui/toast.js";

/** Nothing unless a scene is being replayed. It fills in once the whole day has been played. @param {string} source @param {AbortSignal} signal */
export function sceneTabs(source, signal) {
  const [trial, shown] = source.split("/scenes/");
  if (!shown) return null;
  const tab = (/** @type {Api["TrialScene"]} */ { index, name, events, text }) => {
    const href = `#/replay/${trial}/scenes/${index}`;
    const isShown = index === Number(shown);
    return events
      ? h("a", { href, title: text, "aria-current": isShown && "page" }, name)
      : h("span", { title: text }, name);
  };
  const tabs = h("nav.tabs.scene-tabs", { "aria-label": "Scenes" });
  const show = (/** @type {Api["AdventureTrial"]} */ { scenes }) => fill(tabs, scenes.map(tab));
  get(`/v1/${trial}`, { signal }).then(show, report);
  return tabs;
}
