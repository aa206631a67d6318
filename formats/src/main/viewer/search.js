// Finds methods by a part of their name.

import { EMPTY_STACK } from "./profile.js";

/** @import { Method, Profile } from "./profile.js" */

/**
 * @typedef {object} Matches
 * @property {Set<Method>} methods
 * @property {number} samples those with a matching frame, however many
 */

/**
 * Case does not matter, and neither does the choice of dots or slashes.
 *
 * @param {Profile} profile
 * @param {string} query
 * @returns {Matches}
 */
export function findMatches({ frames, stacks, self }, query) {
  const wanted = searchable(query);
  const all = new Set(frames.map((frame) => frame.method));
  const methods = new Set([...all].filter((method) => searchable(method.name).includes(wanted)));
  const frameMatches = frames.map((frame) => methods.has(frame.method));
  const stackMatches = new Uint8Array(self.length);
  let samples = 0;
  for (let stack = EMPTY_STACK + 1; stack < self.length; stack++) {
    if (stackMatches[stacks.parents[stack]] || frameMatches[stacks.frames[stack]]) {
      stackMatches[stack] = 1;
      samples += self[stack];
    }
  }
  return { methods, samples };
}

/** @param {string} text */
function searchable(text) {
  return text.toLowerCase().replaceAll("/", ".");
}
