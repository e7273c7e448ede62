// Cards and dialogs are built as elements, so no name is ever read as HTML.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const labelled = (label, input) => element("label", { className: "form-group" }, label, input);

/** `options` are pairs of a value and its text. */
export function select(name, options, chosen) {
  const option = ([value, text]) => new Option(text, value, value === chosen, value === chosen);
  return element("select", { name }, ...options.map(option));
}

export const row = (tag, ...cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
