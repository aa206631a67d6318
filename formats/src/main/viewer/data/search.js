// Finds methods by a part of their name.

import { EMPTY_STACK } from "./stacks.js";

/** @import { Method, Stacks } from "./stacks.js" */

/**
 * @typedef {object} Matches
 * @property {Set<Method>} methods
 * @property {Uint8Array} stacks 1 for those with a matching frame, however many
 */

/**
 * Ignores case, and treats dots and slashes alike. A "|" separates alternatives.
 *
 * @param {Stacks} stacks not folded
 * @param {string} query
 * @returns {Matches | undefined}
 */
export function findMatches({ methods, frames, frameOf, parents, owners }, query) {
  const isWanted = nameTest(query);
  if (!isWanted) {
    return undefined;
  }
  const found = new Set(methods.filter((method) => isWanted(method.name)));
  const frameMatches = frames.map((frame) => found.has(frame.method));
  const stacks = new Uint8Array(parents.length);
  for (let stack = EMPTY_STACK + 1; stack < stacks.length; stack++) {
    const owner = owners[stack];
    stacks[stack] = stacks[parents[owner]] || frameMatches[frameOf[owner]] ? 1 : 0;
  }
  return { methods: found, stacks };
}

/**
 * @param {Matches} matches
 * @param {Float64Array} weightByStack
 */
export function matchedWeight({ stacks }, weightByStack) {
  let weight = 0;
  for (let stack = 0; stack < stacks.length; stack++) {
    weight += stacks[stack] * weightByStack[stack];
  }
  return weight;
}

/**
 * @param {string} query
 * @returns {((name: string) => boolean) | undefined} undefined if the query is empty
 */
export function nameTest(query) {
  const choices = searchable(query)
    .split("|")
    .map((choice) => choice.trim())
    .filter(Boolean);
  if (choices.length === 0) {
    return undefined;
  }
  return (name) => {
    const text = searchable(name);
    return choices.some((choice) => text.includes(choice));
  };
}

/** @param {string} text */
function searchable(text) {
  return text.toLowerCase().replaceAll("/", ".");
}
