// The boxes of a profile: coloured by the kind of code, and described in the event's unit.

import { formatEvidence, formatMargin, formatShare } from "../common/figures.js";
import { kindList } from "../common/kinds.js";
import { inlinedMethods } from "../common/names.js";
import { EMPTY_STACK } from "../data/stacks.js";

/** @import { Box } from "../data/call-tree.js" */
/** @import { Event } from "../data/page-data.js" */
/** @import { Measure } from "../data/stacks.js" */
/** @import { Look } from "./flame-graph.js" */

const LISTED_LINES = 4;
const LISTED_METHODS = 8;
const SHADES = 5;
const SHADE_STEP = 0.035;

/**
 * @param {Event} event
 * @param {Measure} weights
 * @param {() => Measure} samples
 * @returns {Look}
 */
export function kindLook(event, weights, samples) {
  /** @type {(weight: number, count: number) => string} */
  const amount = (weight, count) =>
    weight > 0
      ? `${formatShare(weight, weights.total[EMPTY_STACK])} · ${formatEvidence(weight, count, event)}`
      : "0%";
  return {
    fill: (box) => ({ colour: `kind-${box.kind}`, opacity: shade(box.method.name) }),
    ink: "box-text",
    describe(box, focus) {
      const counts = box.sum(samples());
      const total = amount(box.total, counts.total);
      if (!box.parent) {
        return [["Total", total]];
      }
      const inZoom = focus.parent && box.depth > focus.depth;
      const kinds = box.weightBy((frame) => frame.kind);
      return [
        ["Total", total],
        ["Error", formatMargin(box.total, weights.total[EMPTY_STACK], event)],
        ["Self", amount(box.sum(weights).self, counts.self)],
        ["Of the zoom", inZoom ? formatShare(box.total, focus.total) : ""],
        ["Library", box.method.library ?? ""],
        ["Runs", inlinedMethods(box.method, LISTED_METHODS)],
        ["Source", describeSource(box)],
        ["Kind", kindList(kinds, box.total)],
      ];
    },
  };
}

/** @param {Box} box */
function describeSource(box) {
  const lines = box.weightBy((frame) => frame.line).filter(([line]) => line > 0);
  const listed = lines.slice(0, LISTED_LINES).map(([line, weight]) => {
    const share = formatShare(weight, box.total);
    return share === "100%" ? `:${line}` : `:${line} (${share})`;
  });
  return (box.method.file ?? "") + listed.join(", ") + (lines.length > LISTED_LINES ? ", …" : "");
}

/**
 * An opacity that sets neighbours apart, and is the same for a name in every profile.
 *
 * @param {string} name
 */
function shade(name) {
  let hash = 0;
  for (let at = 0; at < name.length; at++) {
    hash = (31 * hash + name.charCodeAt(at)) >>> 0;
  }
  return 1 - (hash % SHADES) * SHADE_STEP;
}
