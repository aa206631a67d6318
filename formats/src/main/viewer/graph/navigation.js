// Where a key leads from a box. Only boxes that are wide enough to see can be reached.

/** @import { Box } from "../data/call-tree.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Matches } from "../data/search.js" */

/** @typedef {(from: Box, layout: Layout) => Box | undefined} Move */

/** @type {Record<string, Move>} */
export const MOVES_BY_KEY = {
  ArrowUp: (from) => from.parent,
  ArrowDown: (from, { rows }) => rows[from.depth + 1]?.find((box) => box.parent === from),
  ArrowLeft: (from, { rows }) => rows[from.depth][rows[from.depth].indexOf(from) - 1],
  ArrowRight: (from, { rows }) => rows[from.depth][rows[from.depth].indexOf(from) + 1],
  Home: (_, { rows }) => rows[0][0],
  End: (_, { rows }) => rows[rows.length - 1][0],
};

/**
 * Cycles through the matching boxes, row by row.
 *
 * @param {Matches} matches
 * @returns {Move}
 */
export function toNextMatch({ methods }) {
  return (from, { rows }) => {
    const boxes = rows.flat().filter((box) => methods.has(box.method));
    return boxes[boxes.indexOf(from) + 1] ?? boxes[0];
  };
}
