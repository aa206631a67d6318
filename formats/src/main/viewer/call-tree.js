// Merges stacks into the boxes of a flame graph, top-down or bottom-up. A box finds its children
// only when asked, because a whole bottom-up tree can be many times as large as the profile.

import { EMPTY_STACK } from "./profile.js";

/** @import { Kind } from "./kinds.js" */
/** @import { Frame, Method, Profile } from "./profile.js" */

/**
 * Visits the stacks whose innermost frames come one row below a stack's. Each visit says how many
 * of the samples go that way, and in how many of those that frame was the running one.
 *
 * @typedef {(stack: number, samples: number, visit: Visit) => void} Step
 * @typedef {(stack: number, samples: number, self: number) => void} Visit
 */

/** A method, reached by one path. */
export class Box {
  depth = 0;
  /** Samples to the left of the box. */
  start = 0;
  total = 0;
  self = 0;
  /** @type {Map<Frame, number>} samples by line and tier */
  frames = new Map();

  /** @type {number[]} pairs of a stack and its samples, until the children are known */
  #members = [];
  /** @type {Box[] | undefined} */
  #children;
  #profile;
  #step;

  /**
   * @param {Profile} profile
   * @param {Step} step
   * @param {Method} method
   * @param {Box} [parent]
   */
  constructor(profile, step, method, parent) {
    this.#profile = profile;
    this.#step = step;
    this.method = method;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /**
   * The box for all samples.
   *
   * @param {Profile} profile
   * @param {boolean} reverse
   */
  static root(profile, reverse) {
    const step = reverse ? towardsCallers(profile) : towardsCallees(profile);
    const root = new Box(profile, step, { name: "all", library: "", sourceFile: "" });
    root.total = profile.total[EMPTY_STACK];
    root.#members = [EMPTY_STACK, root.total];
    return root;
  }

  /** The widest first. */
  get children() {
    this.#children ??= this.#findChildren();
    return this.#children;
  }

  /** @returns {Kind | "root"} the kind that has most of the samples */
  get kind() {
    return this.samplesBy((frame) => frame.kind)[0]?.[0] ?? "root";
  }

  /**
   * Splits the samples by something about their frames, the greatest part first.
   *
   * @template Key
   * @param {(frame: Frame) => Key} keyOf
   */
  samplesBy(keyOf) {
    /** @type {Map<Key, number>} */
    const parts = new Map();
    for (const [frame, samples] of this.frames) {
      parts.set(keyOf(frame), (parts.get(keyOf(frame)) ?? 0) + samples);
    }
    return [...parts].sort((one, other) => other[1] - one[1]);
  }

  /** From the root to this box. */
  path() {
    /** @type {Box[]} */
    const path = [this];
    for (let box = this.parent; box; box = box.parent) {
      path.push(box);
    }
    return path.reverse();
  }

  #findChildren() {
    /** @type {Map<Method, Box>} */
    const byMethod = new Map();
    /** @type {Visit} */
    const visit = (stack, samples, self) => {
      const frame = this.#profile.frames[this.#profile.stacks.frames[stack]];
      let child = byMethod.get(frame.method);
      if (!child) {
        child = new Box(this.#profile, this.#step, frame.method, this);
        byMethod.set(frame.method, child);
      }
      child.#members.push(stack, samples);
      child.frames.set(frame, (child.frames.get(frame) ?? 0) + samples);
      child.total += samples;
      child.self += self;
    };
    for (let at = 0; at < this.#members.length; at += 2) {
      this.#step(this.#members[at], this.#members[at + 1], visit);
    }
    this.#members = [];
    const children = [...byMethod.values()].sort(
      (one, other) => other.total - one.total || (one.method.name < other.method.name ? -1 : 1),
    );
    let start = this.start;
    for (const child of children) {
      child.start = start;
      start += child.total;
    }
    return children;
  }
}

/**
 * @param {Profile} profile
 * @returns {Step}
 */
function towardsCallees({ stacks, self, total }) {
  const callees = groupStacks(self.length, (stack) => stacks.parents[stack]);
  return (stack, _, visit) =>
    callees(stack, (callee) => visit(callee, total[callee], self[callee]));
}

/**
 * The thread and the markers at the root of a stack, its head, stay at the root.
 *
 * @param {Profile} profile
 * @returns {Step}
 */
function towardsCallers({ frames, stacks, self, total }) {
  const heads = new Int32Array(self.length);
  for (let stack = EMPTY_STACK + 1; stack < heads.length; stack++) {
    const parent = stacks.parents[stack];
    const { kind } = frames[stacks.frames[stack]];
    const extendsHead = heads[parent] === parent && (kind === "thread" || kind === "marker");
    heads[stack] = extendsHead ? stack : heads[parent];
  }
  const isHead = (/** @type {number} */ stack) => heads[stack] === stack;
  const underHead = groupStacks(heads.length, (stack) => heads[stacks.parents[stack]]);
  return (stack, samples, visit) => {
    if (isHead(stack)) {
      underHead(stack, (next) => {
        const weight = isHead(next) ? total[next] : self[next];
        if (weight > 0) {
          visit(next, weight, self[next]);
        }
      });
    } else if (!isHead(stacks.parents[stack])) {
      visit(stacks.parents[stack], samples, 0);
    }
  };
}

/**
 * Puts each stack into the group of another, as linked lists in two arrays.
 *
 * @param {number} count
 * @param {(stack: number) => number} groupOf
 * @returns {(group: number, visit: (stack: number) => void) => void}
 */
function groupStacks(count, groupOf) {
  const first = new Int32Array(count);
  const next = new Int32Array(count);
  for (let stack = count - 1; stack > EMPTY_STACK; stack--) {
    const group = groupOf(stack);
    next[stack] = first[group];
    first[group] = stack;
  }
  return (group, visit) => {
    for (let stack = first[group]; stack !== EMPTY_STACK; stack = next[stack]) {
      visit(stack);
    }
  };
}
