// Merges stacks into the boxes of a flame graph, top-down or bottom-up. A box finds its children
// only when asked, because a whole bottom-up tree can be many times as large as the profile.

import { EMPTY_STACK, isHeading } from "./stacks.js";

/** @import { Kind } from "../common/kinds.js" */
/** @import { Frame, Measure, Method, Stacks } from "./stacks.js" */

/**
 * A box is made of members, each a pair (stack, leaf). The stack's innermost frame is the box's
 * method. The member covers the samples whose whole stack is `leaf` or, with `ANY_LEAF`, all
 * samples that start with `stack`. A step visits the members one row below a given member.
 *
 * @typedef {(stack: number, leaf: number) => void} Visit
 * @typedef {(stack: number, leaf: number, visit: Visit) => void} Step
 * @typedef {{stacks: Stacks, widths: Measure, step: Step}} Tree
 */

const ANY_LEAF = EMPTY_STACK;

/** A method, reached by one path. */
export class Box {
  depth = 0;
  /** The weight to the left of the box. */
  start = 0;
  total = 0;

  /** @type {number[]} pairs of a stack and a leaf */
  #members = [];
  /** @type {Box[] | undefined} */
  #children;
  /** @type {Kind | "root" | undefined} */
  #kind;
  #tree;

  /**
   * @param {Tree} tree
   * @param {Method} method
   * @param {Box} [parent]
   */
  constructor(tree, method, parent) {
    this.#tree = tree;
    this.method = method;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /**
   * The box for all samples.
   *
   * @param {Stacks} stacks
   * @param {Measure} widths
   * @param {boolean} reverse
   */
  static root(stacks, widths, reverse) {
    const step = reverse ? towardsCallers(stacks, widths) : towardsCallees(stacks, widths);
    const root = new Box({ stacks, widths, step }, { id: -1, key: "", name: "all" });
    root.total = widths.total[EMPTY_STACK];
    root.#members = [EMPTY_STACK, ANY_LEAF];
    root.#kind = "root";
    return root;
  }

  /** The child boxes, widest first. */
  get children() {
    this.#children ??= this.#findChildren();
    return this.#children;
  }

  /** The kind that has most of the weight. */
  get kind() {
    this.#kind ??= this.weightBy((frame) => frame.kind)[0][0];
    return this.#kind;
  }

  /** One of the stacks that were merged into the box. */
  get stack() {
    return this.#members[0];
  }

  /**
   * Identifies the box in the URL by stack numbers. That is short at any depth, and stays valid as
   * far as possible when filters or folding change.
   */
  get address() {
    const [stack, leaf] = this.#members;
    return this.parent ? [stack, ...(leaf === ANY_LEAF ? [] : [leaf])].join("-") : "";
  }

  /**
   * The box under this root with the given address or, if it is gone, its nearest ancestor.
   *
   * @param {string} address
   */
  find(address) {
    const { frames, frameOf } = this.#tree.stacks;
    /** @type {Box} */
    let box = this;
    for (const stack of stacksOnTheWay(this.#tree.stacks, address)) {
      const child = box.children.find(({ method }) => method === frames[frameOf[stack]].method);
      if (!child) {
        break;
      }
      box = child;
    }
    return box;
  }

  /**
   * The box's total and self amounts in a measure.
   *
   * @param {Measure} measure
   */
  sum(measure) {
    const sum = { total: 0, self: 0 };
    this.#eachMember((stack, leaf) => {
      sum.total += amountOf(measure, stack, leaf);
      sum.self += leaf === ANY_LEAF || leaf === stack ? measure.self[stack] : 0;
    });
    return sum;
  }

  /**
   * Groups the box's weight by a property of its frames, the largest group first.
   *
   * @template Key
   * @param {(frame: Frame) => Key} keyOf
   */
  weightBy(keyOf) {
    const { stacks, widths } = this.#tree;
    /** @type {Map<Key, number>} */
    const parts = new Map();
    this.#eachMember((stack, leaf) => {
      const key = keyOf(stacks.frames[stacks.frameOf[stack]]);
      parts.set(key, (parts.get(key) ?? 0) + amountOf(widths, stack, leaf));
    });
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

  /** @param {Visit} visit */
  #eachMember(visit) {
    for (let at = 0; at < this.#members.length; at += 2) {
      visit(this.#members[at], this.#members[at + 1]);
    }
  }

  #findChildren() {
    const { stacks, widths, step } = this.#tree;
    /** @type {Map<Method, Box>} */
    const byMethod = new Map();
    /** @type {Visit} */
    const add = (stack, leaf) => {
      const { method } = stacks.frames[stacks.frameOf[stack]];
      let child = byMethod.get(method);
      if (!child) {
        child = new Box(this.#tree, method, this);
        byMethod.set(method, child);
      }
      child.#members.push(stack, leaf);
      child.total += amountOf(widths, stack, leaf);
    };
    this.#eachMember((stack, leaf) => step(stack, leaf, add));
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
 * @param {Measure} measure
 * @param {number} stack
 * @param {number} leaf
 */
function amountOf({ self, total }, stack, leaf) {
  return leaf === ANY_LEAF ? total[stack] : self[leaf];
}

/**
 * One stack for each box on the path from the root to the box with the given address. Each stack's
 * innermost frame is that box's method.
 *
 * @param {Stacks} stacks
 * @param {string} address
 */
function stacksOnTheWay({ frames, frameOf, parents, owners }, address) {
  const [last, leaf = ANY_LEAF] = address.split("-").map((part) => owners[Number(part)]);
  const inwards = [];
  for (let stack = leaf || last; stack > EMPTY_STACK; stack = parents[stack]) {
    inwards.push(stack);
  }
  inwards.reverse();
  if (leaf === ANY_LEAF) {
    return inwards;
  }
  const firstCode = inwards.findIndex((stack) => !isHeading(frames[frameOf[stack]].kind));
  const callers = inwards.splice(firstCode).filter((stack) => stack >= last);
  return inwards.concat(callers.reverse());
}

/**
 * @param {Stacks} stacks
 * @param {Measure} widths
 * @returns {Step}
 */
function towardsCallees({ parents }, { total }) {
  const callees = groupStacks(total, (stack) => parents[stack]);
  return (stack, _, visit) => callees(stack, (callee) => visit(callee, ANY_LEAF));
}

/**
 * The step for a bottom-up tree. A stack's head (its thread and marker frames) stays at the root.
 *
 * @param {Stacks} stacks
 * @param {Measure} widths
 * @returns {Step}
 */
function towardsCallers({ frames, frameOf, parents }, { self, total }) {
  const heads = new Int32Array(self.length);
  for (let stack = EMPTY_STACK + 1; stack < heads.length; stack++) {
    const parent = parents[stack];
    const extendsHead = heads[parent] === parent && isHeading(frames[frameOf[stack]].kind);
    heads[stack] = extendsHead ? stack : heads[parent];
  }
  const isHead = (/** @type {number} */ stack) => heads[stack] === stack;
  const underHead = groupStacks(total, (stack) => heads[parents[stack]]);
  return (stack, leaf, visit) => {
    if (isHead(stack)) {
      underHead(stack, (next) => {
        if (isHead(next) || self[next] > 0) {
          visit(next, isHead(next) ? ANY_LEAF : next);
        }
      });
    } else if (!isHead(parents[stack])) {
      visit(parents[stack], leaf);
    }
  };
}

/**
 * Groups the stacks that have weight by `groupOf`. The groups are linked lists in two arrays.
 *
 * @param {Float64Array} total
 * @param {(stack: number) => number} groupOf
 * @returns {(group: number, visit: (stack: number) => void) => void}
 */
function groupStacks(total, groupOf) {
  const first = new Int32Array(total.length);
  const next = new Int32Array(total.length);
  for (let stack = total.length - 1; stack > EMPTY_STACK; stack--) {
    if (total[stack] > 0) {
      const group = groupOf(stack);
      next[stack] = first[group];
      first[group] = stack;
    }
  }
  return (group, visit) => {
    for (let stack = first[group]; stack !== EMPTY_STACK; stack = next[stack]) {
      visit(stack);
    }
  };
}
