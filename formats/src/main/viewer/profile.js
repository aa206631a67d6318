// Reads the profile that PageData.java put into the page.

/** @import { Kind } from "./kinds.js" */

/**
 * @typedef {object} Header
 * @property {string} title
 * @property {string[]} subject the program, its pid, its runtime and the duration
 * @property {number} startMillis
 * @property {number} leftOut samples that the recording's filters dropped
 * @property {[label: string, text: string][]} facts
 * @property {string[]} notes
 */

/**
 * @typedef {object} Settings
 * @property {number} intervalNanos
 * @property {boolean} total whether to show nanoseconds instead of samples
 * @property {boolean} reverse
 * @property {number} minWidthPercent
 */

/**
 * Each string is a column: little-endian 32-bit integers, deflated, in base 64.
 *
 * @typedef {object} PageData
 * @property {Header} header
 * @property {Settings} settings
 * @property {Kind[]} kinds
 * @property {[name: string, library: string, sourceFile: string][]} methods
 * @property {{name: string, tid: number}[]} threads
 * @property {string} frameMethods
 * @property {string} frameKinds
 * @property {string} frameLines 0 if unknown
 * @property {string} stackFrames the innermost frame
 * @property {string} stackParentDistances a stack's number less its parent's, never negative
 * @property {string} sampleStacks
 * @property {string} sampleCounts
 * @property {string} sampleThreads
 * @property {string} sampleMillisSteps since the row before, or the start; may be negative
 */

/** @typedef {{name: string, library: string, sourceFile: string}} Method */
/** @typedef {{method: Method, kind: Kind, line: number}} Frame */
/** @typedef {Awaited<ReturnType<typeof readProfile>>} Profile */

/** The stack with no frames, which is the parent of every outermost frame. */
export const EMPTY_STACK = 0;

/** @param {string} json */
export async function readProfile(json) {
  /** @type {PageData} */
  const data = JSON.parse(json);
  const distances = await unpack(data.stackParentDistances);
  const parents = distances.map((distance, stack) => stack - distance);
  return {
    header: data.header,
    settings: data.settings,
    kinds: data.kinds,
    frames: await readFrames(data),
    stacks: { parents, frames: await unpack(data.stackFrames) },
    ...weigh(parents, await unpack(data.sampleStacks), await unpack(data.sampleCounts)),
  };
}

/**
 * @param {PageData} data
 * @returns {Promise<Frame[]>}
 */
async function readFrames(data) {
  const methods = data.methods.map(([name, library, sourceFile]) => ({
    name,
    library,
    sourceFile,
  }));
  const kinds = await unpack(data.frameKinds);
  const lines = await unpack(data.frameLines);
  return Array.from(await unpack(data.frameMethods), (method, frame) => ({
    method: methods[method],
    kind: data.kinds[kinds[frame]],
    line: lines[frame],
  }));
}

/**
 * For each stack, the samples that have exactly that stack, and those that start with it.
 *
 * @param {Int32Array} parents
 * @param {Int32Array} sampleStacks
 * @param {Int32Array} sampleCounts
 */
function weigh(parents, sampleStacks, sampleCounts) {
  const self = new Float64Array(parents.length);
  for (let row = 0; row < sampleStacks.length; row++) {
    self[sampleStacks[row]] += sampleCounts[row];
  }
  const total = self.slice();
  for (let stack = parents.length - 1; stack > EMPTY_STACK; stack--) {
    total[parents[stack]] += total[stack];
  }
  return { self, total };
}

/** @param {string} column */
async function unpack(column) {
  const text = atob(column);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Int32Array(await new Response(inflated).arrayBuffer());
}
