// A hidden token enters under an alias. The server never learns its name, so nothing that it sends can tell.

const letters = (index) =>
  (index < 26 ? "" : letters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

const fold = (name) => name.trim().toLowerCase();

/** The aliases of the hidden among these tokens, by id. Namesakes share one, so a plan can name them all. */
export function aliasesOf(tokens) {
  const hidden = tokens.filter((token) => token.hidden);
  const names = [...new Set(hidden.map((token) => fold(token.name)))];
  const alias = (token) => `Unseen ${letters(names.indexOf(fold(token.name)))}`;
  return Object.fromEntries(hidden.map((token) => [token.id, alias(token)]));
}

/** The plan with aliases where it names hidden tokens. `onSplit` gets a name that only some of them have. */
export function planWithAliases(plan, tokens, aliases, onSplit) {
  const called = (name) => {
    const holders = tokens.filter((token) => fold(token.name) === fold(name));
    const all = new Set(holders.map((token) => aliases[token.id] ?? name));
    if (all.size > 1) onSplit(name);
    return all.size === 1 ? [...all][0] : name;
  };
  return plan.map(({ when = {}, ...line }) => {
    const tests = Object.entries(when).map(([test, value]) => [
      test,
      ["out", "target_is"].includes(test) ? called(value) : value,
    ]);
    return { ...line, when: Object.fromEntries(tests) };
  });
}

export const movesOfUnseen = ({ awaiting, contestants }) =>
  awaiting.filter(({ contestant }) => contestants.some(({ id, unseen }) => unseen && id === contestant));

export const tokenOf = (contest, id) => game.scenes.get(contest.scene)?.tokens.get(id);

/** What `user` may call a contestant: the alias while their token is hidden, then "Goblin 2". */
export function nameFor(user, contest, id, label) {
  const token = tokenOf(contest, id);
  const alias = contest.unseen?.[id]?.alias;
  if (!alias || !token) return label;
  if (!token.hidden) return token.name + label.slice(alias.length);
  return user.isGM ? `${label} (${token.name})` : label;
}

/** A post's HTML, with the names of tokens that the GM has since revealed. */
export function withRevealedNames(html, contest) {
  const labels = Object.entries(contest.unseen ?? {}).map(([id, { label }]) => [label, id]);
  if (!labels.length) return html;
  const ids = new Map(/** @type {[string, string][]} */ (labels));
  return html.replace(new RegExp(`\\b(${[...ids.keys()].join("|")})\\b`, "g"), (label) => {
    const name = nameFor({ isGM: false }, contest, ids.get(label), label);
    // A zero-width space keeps `[[1d6]]`, `@UUID[...]` and an address from being acted on.
    return foundry.utils.escapeHTML(name.replace(/(?<=\S)(?=\[)|(?<=:)(?=\/\/)/g, "\u200b"));
  });
}
