// The boxes of a comparison: coloured by how they changed, if that is more than noise.

import { formatGrowth } from "../common/figures.js";
import { formatSides, verdictOf } from "../data/changes.js";

/** @import { Change, Changes } from "../data/changes.js" */
/** @import { Look } from "./flame-graph.js" */

const PALEST = 0.4;

/** @type {[colour: string, label: string][]} */
export const CHANGE_LEGEND = [
  ["grew", "Grew or appeared"],
  ["shrank", "Shrank or vanished"],
  ["unchanged", "Within noise"],
];

/**
 * Colours a box more strongly the larger its change is relative to its own amount.
 *
 * @param {Changes} self by stack
 * @param {Changes} total
 * @returns {Look}
 */
export function changeLook(self, total) {
  return {
    fill({ stack }) {
      const change = total.at(stack);
      const depth = Math.abs(change.growth) / (change.before + Math.max(0, change.growth));
      const opacity = change.growth === 0 ? 1 : PALEST + (1 - PALEST) * depth;
      return { colour: verdictOf(change).colour, opacity };
    },
    ink: "text",
    describe: ({ stack, method, parent }) => [
      ["Total", describeChange(total.at(stack))],
      ["Self", parent ? describeChange(self.at(stack)) : ""],
      ["Library", method.library ?? ""],
    ],
  };
}

/** @param {Change} change */
function describeChange(change) {
  if (change.before === 0 && change.after === 0) {
    return "";
  }
  const verdict = change.growth
    ? `${verdictOf(change).word}, ${formatGrowth(change.growth)}`
    : "within noise";
  return `${formatSides(change)} · ${verdict}`;
}
