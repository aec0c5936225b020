// Numbers and times as people read them.

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  if (whole < 120) return `${whole}s`;
  if (whole < 7200) return `${Math.floor(whole / 60)}m`;
  return whole < 172800 ? `${Math.floor(whole / 3600)}h` : `${Math.floor(whole / 86400)}d`;
}

/**
 * The length of a time as a Table has it, such as `3m36s`.
 * @param {string} text
 */
export function seconds(text) {
  /** @type {Record<string, number>} */
  const units = { s: 1, m: 60, h: 3600, d: 86400, y: 365 * 86400 };
  const parts = [...text.split(" ")[0].matchAll(/(\d+)([smhdy])/g)];
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * units[unit], 0);
}

/** @param {string | undefined} time */
export function age(time) {
  return time ? duration((Date.now() - Date.parse(time)) / 1000) : "";
}

/** @param {string | undefined} time */
export function ago(time) {
  // Reproducible images are dated 1970 or earlier, which says nothing.
  if (!time || !(Date.parse(time) > 86400_000)) return "";
  return Date.now() - Date.parse(time) < 120_000 ? "just now" : `${age(time)} ago`;
}

/** @param {number} amount */
export function bytes(amount) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(amount, 1)) / 10));
  const scaled = amount / 1024 ** power;
  return `${Number(scaled.toFixed(scaled < 100 ? 1 : 0))} ${units[power]}`;
}

/** @param {number} amount */
export function cores(amount) {
  if (amount >= 1) return count(Number(amount.toFixed(2)), "core");
  return `${Number((amount * 1000).toFixed(amount < 0.01 ? 1 : 0))}m`;
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural(noun)}`;
}

/** @param {string} noun */
export function plural(noun) {
  if (/(Endpoints|Metrics)$/.test(noun)) return noun;
  if (/(s|x|ch|sh)$/.test(noun)) return `${noun}es`;
  return /[^aeiou]y$/.test(noun) ? `${noun.slice(0, -1)}ies` : `${noun}s`;
}

/** @param {string} digest */
export function shortDigest(digest) {
  return digest.replace(/(sha256:[0-9a-f]{12})[0-9a-f]+/, "$1");
}

/**
 * The number that a Kubernetes quantity such as `250m` or `64Mi` stands for.
 * @param {string} text
 */
export function quantity(text) {
  const [, digits = text, unit = "", binary] = /^(.*\d)([numkKMGTPE])(i)?$/.exec(text) ?? [];
  const power = "num KMGTPE".indexOf(unit === "k" ? "K" : unit || " ") - 3;
  return Number(digits) * (binary ? 1024 : 1000) ** power;
}
