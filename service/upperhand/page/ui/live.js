// Parts of a form that show what is typed elsewhere in it.

/** @type {WeakMap<Element, () => unknown>} */
const updates = new WeakMap();
/** @type {WeakMap<Element, () => string | false | undefined>} */
const sayings = new WeakMap();

/**
 * Run `update` now, and after every change to the form that `element` is in.
 * @template {Element} Kind
 * @param {Kind} element @param {() => unknown} update
 */
export function live(element, update) {
  element.setAttribute("data-live", "");
  updates.set(element, update);
  update();
  return element;
}

/** Keep up to date the default that an empty field shows. @param {HTMLElement} field @param {() => string | number | undefined} placeholder */
export function withPlaceholder(field, placeholder) {
  return live(field, () =>
    field.querySelector("input")?.setAttribute("placeholder", `${placeholder() ?? ""}`),
  );
}

/** @param {Element} within */
export function updateLive(within) {
  for (const element of within.querySelectorAll("[data-live]")) updates.get(element)?.();
}

/**
 * Give a control the few words that stand for it while it is folded away: none while it is at its default.
 * @template {Element} Kind
 * @param {Kind} element @param {() => string | false | undefined} say
 */
export function says(element, say) {
  element.setAttribute("data-says", "");
  sayings.set(element, say);
  return element;
}

/** What the controls in an element say. One that holds others speaks for them. @param {Element} within */
export function saidIn(within) {
  const speakers = [...within.querySelectorAll("[data-says]")].filter((element) => {
    const outer = element.parentElement?.closest("[data-says]");
    return !outer || outer === within || !within.contains(outer);
  });
  return speakers.flatMap((element) => sayings.get(element)?.() || []);
}
