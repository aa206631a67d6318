// How each stack or method changed between two profiles.

import { formatRate, formatShare } from "../common/figures.js";
import { unpackDoubles, unpackInts } from "./page-data.js";

/** @import { Amounts, ChangeData } from "./page-data.js" */

/**
 * @typedef {object} Change
 * @property {number} before its share of the first profile
 * @property {number} after its share of the second
 * @property {number} growth as a fraction of the first profile's whole; 0 if noise explains it
 * @property {Amounts | undefined} wholes
 */

/** @typedef {Awaited<ReturnType<typeof readChanges>>} Changes */

/**
 * @param {ChangeData} data
 * @param {Amounts | undefined} wholes
 */
export async function readChanges(data, wholes) {
  const ratio = wholes ? wholes.after / wholes.before : 1;
  const before = await unpackDoubles(data.before);
  const after = await unpackDoubles(data.after);
  const significant = await unpackInts(data.significant);
  return {
    before,
    after,
    /** @type {(index: number) => Change} */
    at: (index) => ({
      before: before[index],
      after: after[index],
      growth: significant[index] ? after[index] * ratio - before[index] : 0,
      wholes,
    }),
  };
}

/**
 * As in "6 s → 12 s (60.0% → 40.0%)", or the shares alone if those are what is compared.
 *
 * @param {Change} change
 */
export function formatSides({ before, after, wholes }) {
  const shares = `${formatShare(before, 1)} → ${formatShare(after, 1)}`;
  if (!wholes) {
    return shares;
  }
  const amounts = [before * wholes.before, after * wholes.after];
  return `${amounts.map((amount) => formatRate(amount, wholes.unit)).join(" → ")} (${shares})`;
}

/**
 * A colour in the theme, and a word; the word is empty for no change.
 *
 * @param {Change} change
 */
export function verdictOf({ before, after, growth }) {
  if (growth === 0) {
    return { colour: "unchanged", word: "" };
  }
  return growth > 0
    ? { colour: "grew", word: before === 0 ? "appeared" : "grew" }
    : { colour: "shrank", word: after === 0 ? "vanished" : "shrank" };
}
