// Numbers for people to read.

/** @param {number} number */
export function formatNumber(number) {
  return number.toLocaleString("en-US");
}

/** @param {number} count */
export function formatSamples(count) {
  return `${formatNumber(count)} ${count === 1 ? "sample" : "samples"}`;
}

/**
 * Never rounds a little down to nothing, nor nearly all up to all.
 *
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
  if (part === 0 || part === whole) {
    return part === 0 ? "0%" : "100%";
  }
  const digits = ((100 * part) / whole).toFixed(1);
  return { "0.0": "<0.1%", "100.0": ">99.9%" }[digits] ?? `${digits}%`;
}
