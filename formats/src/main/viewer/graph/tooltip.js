// A note that follows the pointer, or the box that keys have reached.

import { byId, element, factList } from "../common/dom.js";

/** @import { Content } from "../common/dom.js" */

const WINDOW_MARGIN = 8;
const POINTER_GAP = 14;

/**
 * Appears below a point of the window, or above it if there is no room.
 *
 * @param {string} heading
 * @param {[label: string, value: Content][]} facts
 * @param {{x: number, y: number}} point
 */
export function showTooltip(heading, facts, { x, y }) {
  const tip = byId("tooltip", HTMLElement);
  tip.replaceChildren(element("strong", {}, heading), factList(facts));
  tip.hidden = false;
  const left = Math.min(x + POINTER_GAP, innerWidth - tip.offsetWidth - WINDOW_MARGIN);
  const fitsBelow = y + POINTER_GAP + tip.offsetHeight + WINDOW_MARGIN <= innerHeight;
  const top = fitsBelow ? y + POINTER_GAP : y - POINTER_GAP - tip.offsetHeight;
  tip.style.left = `${Math.max(left, WINDOW_MARGIN)}px`;
  tip.style.top = `${Math.max(top, WINDOW_MARGIN)}px`;
}

export function hideTooltip() {
  byId("tooltip", HTMLElement).hidden = true;
}
