// The only way the page makes elements. A string is always a text node, never markup.

/** @typedef {Node | string | number | null | undefined | false | Children} Child */
/** @typedef {Child[]} Children */
/**
 * A function is a listener (`onclick`), and `style` holds CSS properties. False, null and undefined are left out.
 * @typedef {{[name: string]: string | number | boolean | null | undefined | Styles | ((event: any) => void)}} Props
 */
/** @typedef {Record<string, string | number>} Styles */
/**
 * @template {string} Spec
 * @typedef {Spec extends `${infer Tag}.${string}` ? Tagged<Tag> : Tagged<Spec>} Made
 */
/**
 * @template {string} Tag
 * @typedef {Tag extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag] : HTMLElement} Tagged
 */

/**
 * `h("a.button.quiet", { href }, "Open")`. The props are optional.
 * @template {string} Spec
 * @param {Spec} spec
 * @param {(Props | Child)[]} parts
 */
export function h(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  return /** @type {Made<Spec>} */ (build(document.createElement(tag), classes, parts));
}

/** The same for SVG. @param {string} spec @param {(Props | Child)[]} parts */
export function svg(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

/** Replace all that an element holds. @param {Element} element @param {Children} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/**
 * Like `fill`, but folds of the same name stay open, and the keyboard stays where it was: on the control with
 * the same name, or else on `element`.
 * @param {HTMLElement} element @param {Children} children
 */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const summaries = () => byName([...element.querySelectorAll("summary")]);
  const unfolded = [...summaries()].filter(([, summary]) => summary.matches("[open] > *"));
  // A control that has left the page has no label any more, so it is named first.
  const [name] = (focused && [...byName(controlsIn(element))].find(([, each]) => each === focused)) ?? [];
  fill(element, children);
  const folds = summaries();
  for (const [fold] of unfolded) folds.get(fold)?.parentElement?.setAttribute("open", "");
  if (!focused || focused === document.activeElement) return;
  const twin = byName(controlsIn(element)).get(name ?? "");
  if (!twin) element.tabIndex = -1;
  (twin ?? element).focus({ preventScroll: true });
  if (twin instanceof HTMLInputElement && focused instanceof HTMLInputElement && twin.type === "text") {
    twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Refill an element only if the data that it shows has changed, so that a redraw leaves alone what is in use.
 * @param {HTMLElement} element @param {unknown} data @param {() => Child} draw
 */
export function redraw(element, data, draw) {
  const mark = JSON.stringify(data) ?? "";
  if (drawnFrom.get(element) === mark) return;
  drawnFrom.set(element, mark);
  refill(element, draw());
}

/**
 * The same for a list whose items keep their order: those that stay are not touched.
 * @template Item
 * @param {HTMLElement} list @param {Item[]} items @param {(item: Item) => HTMLElement} draw
 */
export function redrawEach(list, items, draw) {
  const wanted = new Map(items.map((item) => [JSON.stringify(item), item]));
  for (const child of [...list.children]) if (!wanted.has(drawnFrom.get(child) ?? "")) child.remove();
  let next = list.firstElementChild;
  for (const [mark, item] of wanted) {
    if (next && drawnFrom.get(next) === mark) next = next.nextElementSibling;
    else drawnFrom.set(list.insertBefore(draw(item), next), mark);
  }
  // An item that moved up was drawn anew, and its old self is left at the end.
  while (list.children.length > wanted.size) list.lastElementChild?.remove();
}

/** @param {Element} element */
export function controlsIn(element) {
  return /** @type {HTMLElement[]} */ ([
    ...element.querySelectorAll("input, select, textarea, button, a[href]"),
  ]);
}

let lastId = 0;

export function uniqueId() {
  return `u${++lastId}`;
}

/** By name, and by which of that name each is. @param {HTMLElement[]} controls */
function byName(controls) {
  const namesakes = [...Map.groupBy(controls, nameOf)];
  return new Map(namesakes.flatMap(([name, all]) => all.map((each, index) => [`${name} ${index}`, each])));
}

/** @param {Element} control */
function nameOf(control) {
  const label = /** @type {HTMLInputElement} */ (control).labels?.[0];
  const { firstChild, textContent } = label ?? control;
  // What follows a label's first words is a hint, which changes with the state.
  return control.getAttribute("aria-label") ?? (firstChild?.textContent || textContent);
}

/**
 * @template {HTMLElement | SVGElement} Kind
 * @param {Kind} element @param {string[]} classes @param {(Props | Child)[]} parts
 */
function build(element, classes, parts) {
  if (classes.length) element.classList.add(...classes);
  for (const part of parts) {
    const isProps = part && typeof part === "object" && !(part instanceof Node) && !Array.isArray(part);
    if (isProps) setProps(element, part);
    else element.append(...nodes([part]));
  }
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {Props} props */
function setProps(element, props) {
  for (const [name, value] of Object.entries(props)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(String(value));
    else if (typeof value !== "object") element.setAttribute(name, value === true ? "" : String(value));
    else for (const [key, each] of Object.entries(value)) element.style.setProperty(key, String(each));
  }
}

/** @param {Children} children @returns {(Node | string)[]} */
function nodes(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    if (child === null || child === undefined || child === false) return [];
    return child instanceof Node ? child : String(child);
  });
}
