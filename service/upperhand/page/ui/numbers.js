// Numbers as people type them. What has one plain meaning is read; the rest is refused, never trimmed to fit.

/** @type {Record<string, number>} */
const FACTORS = { "": 1, k: 1e3, m: 1e6 };
const IN_THOUSANDS = /^[1-9]\d{0,2}([,\s'’_])\d{3}(?:\1\d{3})*$/;

/**
 * `+3`, `−2`, `10,000`, `10 000` and `10k` are whole numbers. A `fraction` may be written `1.5` or `1,5`.
 * @param {string} text @param {{fraction?: boolean, percent?: boolean}} [kind]
 * @returns {number | undefined}
 */
export function readNumber(text, { fraction, percent } = {}) {
  const bare = (percent ? text.replace(/%\s*$/, "") : text).normalize("NFKC").trim();
  const [, sign, written, suffix] = /^([+\-−–]?)\s*(.*?)\s*([km]?)$/i.exec(bare) ?? [];
  if (!written) return undefined;
  const digits = IN_THOUSANDS.test(written) && !suffix ? written.replace(/\D/g, "") : written;
  // Half the world writes ten thousand as 10.000, so a whole number has no point unless a k or an M follows.
  const shape = fraction || suffix ? /^(\d+[.,]?\d*|[.,]\d+)$/ : /^\d+$/;
  if (!shape.test(digits)) return undefined;
  const size = Number((Number(digits.replace(",", ".")) * FACTORS[suffix.toLowerCase()]).toPrecision(15));
  if (!fraction && !Number.isInteger(size)) return undefined;
  return sign && sign !== "+" ? 0 - size : size;
}
