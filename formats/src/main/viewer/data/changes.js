// What became of the shares of stacks or methods between two profiles.

import { unpackDoubles, unpackInts } from "./page-data.js";

/** @import { ChangeData } from "./page-data.js" */

/**
 * @typedef {object} Change
 * @property {number} before
 * @property {number} after
 * @property {number} growth 0 if sampling noise explains the difference
 */

/** @typedef {Awaited<ReturnType<typeof readChanges>>} Changes */

/** @param {ChangeData} data */
export async function readChanges(data) {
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
      growth: significant[index] ? after[index] - before[index] : 0,
    }),
  };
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
