// The weight of each method, and of one method's callers, callees and lines. Under recursion a
// sample counts once for each.

import { EMPTY_STACK, earlierCalls, methodsByStack } from "./stacks.js";

/** @import { Kind } from "../common/kinds.js" */
/** @import { Measure, Method, Stacks } from "./stacks.js" */

/**
 * @typedef {object} MethodRow
 * @property {Method} method
 * @property {number} self
 * @property {number} total
 * @property {Map<Kind, number>} kinds the total by the kind of the method's innermost frame
 */

/** @typedef {{self: number, total: number}} Sums */

/**
 * The methods that have weight.
 *
 * @param {Stacks} stacks not folded
 * @param {Measure} weights
 */
export function rankMethods(stacks, { self, total }) {
  const { frames, frameOf } = stacks;
  const earlier = earlierCalls(stacks);
  const selfByFrame = new Float64Array(frames.length);
  const innermostByFrame = new Float64Array(frames.length);
  const innermost = total.slice();
  for (let stack = total.length - 1; stack > EMPTY_STACK; stack--) {
    innermost[earlier[stack]] -= total[stack];
    innermostByFrame[frameOf[stack]] += innermost[stack];
    selfByFrame[frameOf[stack]] += self[stack];
  }
  /** @type {Map<Method, MethodRow>} */
  const rows = new Map();
  frames.forEach(({ method, kind }, frame) => {
    // Real weights are whole or fractions of a row. Less than 0.5 is taken as rounding error.
    if (innermostByFrame[frame] >= 0.5) {
      const row = rows.get(method) ?? { method, self: 0, total: 0, kinds: new Map() };
      row.self += selfByFrame[frame];
      row.total += innermostByFrame[frame];
      row.kinds.set(kind, (row.kinds.get(kind) ?? 0) + innermostByFrame[frame]);
      rows.set(method, row);
    }
  });
  return rows;
}

/**
 * @param {MethodRow} row
 * @returns {[Kind, number][]} the greatest first
 */
export function kindsOf(row) {
  return [...row.kinds].sort((one, other) => other[1] - one[1]);
}

/**
 * Callers and callees are keyed by their methods' numbers.
 *
 * @param {Stacks} stacks not folded
 * @param {Measure} weights
 * @param {Method} method
 */
export function surroundings(stacks, weights, method) {
  const { frames, frameOf, parents } = stacks;
  const methodOf = methodsByStack(stacks);
  const callers = new OncePerSample(stacks, weights);
  const callees = new OncePerSample(stacks, weights);
  const lines = new OncePerSample(stacks, weights);
  for (let stack = EMPTY_STACK + 1; stack < parents.length; stack++) {
    if (weights.total[stack] > 0) {
      const caller = methodOf[parents[stack]];
      if (caller === method.id) {
        callees.add(methodOf[stack], stack);
      }
      if (methodOf[stack] === method.id) {
        lines.add(frames[frameOf[stack]].line, stack);
        if (parents[stack] !== EMPTY_STACK) {
          callers.add(caller, stack);
        }
      }
    }
  }
  return { callers: callers.sums, callees: callees.sums, lines: lines.sums };
}

/** Sums stack weights by key, counting each sample once. Add stacks in ascending order. */
class OncePerSample {
  /** @type {Map<number, Sums & {end: number}>} stacks below `end` are already in the total */
  sums = new Map();
  #ends;
  #weights;

  /**
   * @param {Stacks} stacks
   * @param {Measure} weights
   */
  constructor({ ends }, weights) {
    this.#ends = ends;
    this.#weights = weights;
  }

  /**
   * @param {number} key
   * @param {number} stack
   */
  add(key, stack) {
    const sums = this.sums.get(key) ?? { self: 0, total: 0, end: 0 };
    this.sums.set(key, sums);
    sums.self += this.#weights.self[stack];
    if (stack >= sums.end) {
      sums.total += this.#weights.total[stack];
      sums.end = this.#ends[stack];
    }
  }
}
