// Two changes to one piece of JSON, put together so that neither wipes the other.

/** @param {unknown} one @param {unknown} other */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {unknown} value */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * `base` with what `typed` and `other` each made of it. Where both changed one value, `typed` holds.
 * @param {any} base @param {any} typed @param {any} other @returns {any}
 */
export function merged(base, typed, other) {
  if (isSame(base, typed)) return other;
  if (isSame(base, other) || isSame(typed, other)) return typed;
  if ([typed, other].every(Array.isArray)) return mergedList(Array.isArray(base) ? base : [], typed, other);
  if (![typed, other].every(isObject)) return typed;
  const entries = Object.keys({ ...typed, ...other }).map((key) => [
    key,
    merged(base?.[key], typed[key], other[key]),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** What either took out is gone, and what either added is there. @param {any[]} base @param {any[]} typed @param {any[]} other */
function mergedList(base, typed, other) {
  const [own, theirs] = [typed, other].map((list) => ({ list, origins: originsOf(list, base) }));
  const kept = own.origins.filter((origin) => origin >= 0);
  const isSorted = kept.some((origin, index) => origin < kept[index - 1]);
  const [leading, second] = isSorted ? [own, theirs] : [theirs, own];
  const items = leading.origins.flatMap((origin, index) => {
    if (origin < 0) return [leading.list[index]];
    if (!second.origins.includes(origin)) return [];
    return [merged(base[origin], typed[own.origins.indexOf(origin)], other[theirs.origins.indexOf(origin)])];
  });
  for (const [index, item] of second.list.entries())
    if (second.origins[index] < 0) items.splice(index, 0, item);
  return items;
}

/** Where each item stood in `base`, or -1: as it is, under its name, or else in its place. @param {any[]} list @param {any[]} base */
function originsOf(list, base) {
  const origins = list.map(() => -1);
  /** @type {((now: number, was: number) => unknown)[]} */
  const likenesses = [
    (now, was) => isSame(list[now], base[was]),
    (now, was) => list[now]?.name && list[now].name === base[was]?.name,
    (now, was) => now === was,
  ];
  for (const isLike of likenesses)
    for (const now of list.keys())
      if (origins[now] < 0)
        origins[now] = base.findIndex((_, was) => isLike(now, was) && !origins.includes(was));
  return origins;
}
