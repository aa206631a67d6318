// The kinds of frame, and the legend that explains their colours.

import { byId, element } from "./dom.js";

/** In the order of the legend. The theme has a colour `--kind-NAME` for each. */
export const KIND_LABELS = {
  compiled: "Java compiled",
  baseline: "Java C1",
  interpreted: "Java interpreted",
  inlined: "Java inlined",
  java: "Java",
  stub: "VM stub",
  cpp: "C++",
  native: "Native",
  kernel: "Kernel",
  thread: "Thread",
  marker: "Marker, not code",
};

/** @typedef {keyof typeof KIND_LABELS} Kind */

/** @param {Kind} kind */
export function swatch(kind) {
  const square = element("span");
  square.className = `swatch ${kind}`;
  square.style.backgroundColor = `var(--kind-${kind})`;
  return square;
}

/** @param {Kind[]} present */
export function showLegend(present) {
  const kinds = /** @type {Kind[]} */ (Object.keys(KIND_LABELS));
  byId("legend", HTMLElement).replaceChildren(
    ...kinds
      .filter((kind) => present.includes(kind))
      .map((kind) => element("li", swatch(kind), KIND_LABELS[kind])),
  );
}
