// The tree of stacks, and the shapes that it takes with frames switched off or recursion folded.
// A stack keeps its number in every shape, and that number is greater than its parent's.

import { unpackInts } from "./page-data.js";

/** @import { Kind } from "../common/kinds.js" */
/** @import { MethodData, StackData } from "./page-data.js" */

/** @typedef {MethodData & {id: number, key: string}} Method the key identifies it in the URL */
/** @typedef {{method: Method, kind: Kind, line: number}} Frame */

/**
 * Each array is indexed by stack.
 *
 * @typedef {object} Stacks
 * @property {Method[]} methods
 * @property {Frame[]} frames
 * @property {Int32Array} frameOf the innermost frame
 * @property {Int32Array} parents
 * @property {Int32Array} ends a stack's descendants are those in (stack, end), unless folded
 * @property {Int32Array} owners the stack that gets its samples: itself, unless its frame is hidden
 */

/**
 * Indexed by stack: the weight of that stack alone, and including its descendants.
 *
 * @typedef {{self: Float64Array, total: Float64Array}} Measure
 */

/** The stack with no frames, which is the parent of every outermost frame. */
export const EMPTY_STACK = 0;

/**
 * Numbers the methods, and appends a placeholder method for frames that are switched off.
 *
 * @param {MethodData[]} methods
 * @returns {Method[]}
 */
export function readMethods(methods) {
  const names = new Set();
  return [...methods, { name: "[hidden frames]" }].map((method, id) => {
    const key = names.has(method.name) ? `${method.name} #${id}` : method.name;
    names.add(method.name);
    return { id, key, ...method };
  });
}

/**
 * @param {StackData} data
 * @param {Method[]} methods
 * @returns {Promise<Stacks>}
 */
export async function readStacks(data, methods) {
  const columns = [data.frameMethods, data.frameKinds, data.frameLines, data.stackFrames];
  const [methodOf, kinds, lines, frameOf] = await Promise.all(columns.map(unpackInts));
  const frames = Array.from(methodOf, (method, frame) => ({
    method: methods[method],
    kind: data.kinds[kinds[frame]],
    line: lines[frame],
  }));
  frames.push({ method: methods[methods.length - 1], kind: "hidden", line: 0 });
  const parents = await unpackInts(data.parentDistances);
  const ends = new Int32Array(parents.length);
  const owners = new Int32Array(parents.length);
  for (let stack = parents.length - 1; stack >= EMPTY_STACK; stack--) {
    parents[stack] = stack - parents[stack];
    owners[stack] = stack;
    ends[stack] ||= stack + 1;
    ends[parents[stack]] ||= ends[stack];
  }
  return { methods, frames, frameOf, parents, ends, owners };
}

/**
 * Whether frames of this kind label a whole stack (thread or marker), and so stay at the root.
 *
 * @param {Kind} kind
 */
export function isHeading(kind) {
  return kind === "thread" || kind === "marker";
}

/**
 * Hides frames of the given kinds. The samples of a hidden frame go to its caller. If all code
 * frames of a stack are hidden, one placeholder frame replaces them.
 *
 * @param {Stacks} stacks as recorded
 * @param {Kind[]} kinds
 * @returns {Stacks}
 */
export function withoutKinds(stacks, kinds) {
  if (kinds.length === 0) {
    return stacks;
  }
  const hidden = stacks.frames.map((frame) => kinds.includes(frame.kind));
  const frameOf = stacks.frameOf.slice();
  const parents = stacks.parents.slice();
  const ends = stacks.ends.slice();
  const owners = stacks.owners.slice();
  for (let stack = EMPTY_STACK + 1; stack < parents.length; stack++) {
    const parent = parents[stack];
    const underHidden = parent !== EMPTY_STACK && hidden[stacks.frameOf[parent]];
    parents[stack] = underHidden ? parents[parent] : parent;
    if (hidden[frameOf[stack]]) {
      if (underHidden) {
        owners[stack] = owners[parent];
      } else if (parent === EMPTY_STACK || isHeading(stacks.frames[frameOf[parent]].kind)) {
        frameOf[stack] = stacks.frames.length - 1;
        ends[stack] = stack + 1;
      } else {
        owners[stack] = parent;
      }
    }
  }
  return { ...stacks, frameOf, parents, ends, owners };
}

/**
 * Folds recursion: a call of a method that is already on the stack is merged into the earlier call.
 *
 * @param {Stacks} stacks
 * @param {string} fold "direct" for calls of the caller itself, "all" also through other methods
 * @returns {Stacks}
 */
export function withRecursionFolded(stacks, fold) {
  if (fold !== "direct" && fold !== "all") {
    return stacks;
  }
  const methodOf = methodsByStack(stacks);
  const earlier = earlierCalls(stacks);
  const parents = stacks.parents.slice();
  for (let stack = EMPTY_STACK + 1; stack < parents.length; stack++) {
    if (earlier[stack] !== EMPTY_STACK) {
      let caller = parents[stack];
      while (fold === "all" && caller !== EMPTY_STACK && methodOf[caller] !== methodOf[stack]) {
        caller = parents[caller];
      }
      if (methodOf[caller] === methodOf[stack]) {
        parents[stack] = parents[caller];
      }
    }
  }
  return { ...stacks, parents };
}

/**
 * For each stack, its nearest ancestor that ends in the same method, or `EMPTY_STACK`.
 *
 * @param {Stacks} stacks not folded
 */
export function earlierCalls(stacks) {
  const { ends, owners } = stacks;
  const methodOf = methodsByStack(stacks);
  const earlier = new Int32Array(ends.length);
  const latest = new Int32Array(stacks.methods.length);
  for (let stack = EMPTY_STACK + 1; stack < ends.length; stack++) {
    if (owners[stack] === stack) {
      let call = latest[methodOf[stack]];
      while (ends[call] <= stack) {
        call = earlier[call];
      }
      earlier[stack] = call;
      latest[methodOf[stack]] = stack;
    }
  }
  return earlier;
}

/**
 * The number of each stack's innermost method; -1 for the empty stack.
 *
 * @param {Stacks} stacks
 */
export function methodsByStack({ frames, frameOf }) {
  const ids = Int32Array.from(frames, (frame) => frame.method.id);
  const methodOf = new Int32Array(frameOf.length).fill(-1);
  for (let stack = EMPTY_STACK + 1; stack < frameOf.length; stack++) {
    methodOf[stack] = ids[frameOf[stack]];
  }
  return methodOf;
}

/**
 * @param {Stacks} stacks
 * @param {Float64Array} recorded the sum for each stack as it was recorded
 * @returns {Measure}
 */
export function measure({ parents, owners }, recorded) {
  const self = new Float64Array(parents.length);
  const total = new Float64Array(parents.length);
  for (let stack = parents.length - 1; stack > EMPTY_STACK; stack--) {
    self[owners[stack]] += recorded[stack];
    total[stack] += self[stack];
    total[parents[stack]] += total[stack];
  }
  return { self, total };
}
