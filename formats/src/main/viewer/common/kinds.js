// The kinds of frame, and the legends for their colours.

import { itemsOf } from "./address.js";
import { element, span } from "./dom.js";
import { formatShare } from "./figures.js";

/** In the order of the legend. The theme has a colour `--kind-NAME` for each. */
const KIND_LABELS = {
  unknown_tier: "Java",
  compiled: "Java compiled",
  precompiled: "Java precompiled",
  baseline: "Java C1",
  interpreted: "Java interpreted",
  inlined: "Java inlined",
  inlined_code: "Java, own or inlined",
  stub: "VM stub",
  cpp: "C++",
  native: "Native",
  kernel: "Kernel",
  class: "Class of the object",
  class_outside_buffer: "Class, outside a TLAB",
  thread: "Thread",
  marker: "Marker, not code",
  hidden: "Frames switched off",
};

/** @typedef {keyof typeof KIND_LABELS} Kind */

let runtimeName = "Java";

/** @param {string} name of the runtime that the page's managed frames belong to */
export function setRuntimeName(name) {
  runtimeName = name;
}

/** @param {Kind} kind */
export function kindLabel(kind) {
  const label = KIND_LABELS[kind];
  return runtimeName === "Java"
    ? label
    : label.replace("C1", "baseline").replace("Java", () => runtimeName);
}

/**
 * A tier without the runtime's name, for where room is scarce.
 *
 * @param {Kind} kind
 */
export function shortKindLabel(kind) {
  return kindLabel(kind).replace(`${runtimeName} `, "");
}

/** @type {{id: string, label: string, kinds: Kind[]}[]} the frames that can be switched off */
export const FRAME_SWITCHES = [
  { id: "inlined", label: "Inlined", kinds: ["inlined", "inlined_code"] },
  { id: "native", label: "Native", kinds: ["native", "cpp", "stub"] },
  { id: "kernel", label: "Kernel", kinds: ["kernel"] },
  { id: "class", label: "Classes", kinds: ["class", "class_outside_buffer"] },
  { id: "thread", label: "Threads", kinds: ["thread"] },
];

/** @param {string} colour its name in the theme */
export function swatch(colour) {
  const square = span(`swatch ${colour}`);
  square.style.backgroundColor = `var(--${colour})`;
  return square;
}

/** @param {string} hide lists the switches that are off */
export function hiddenKinds(hide) {
  return FRAME_SWITCHES.flatMap(({ id, kinds }) => (itemsOf(hide).includes(id) ? kinds : []));
}

/**
 * @param {Kind[]} present
 * @param {string} hide
 * @returns {[colour: string, label: string][]}
 */
export function legendOfKinds(present, hide) {
  const hidden = hiddenKinds(hide);
  const kinds = /** @type {Kind[]} */ (Object.keys(KIND_LABELS));
  return kinds
    .filter((kind) =>
      kind === "hidden" ? hidden.length > 0 : present.includes(kind) && !hidden.includes(kind),
    )
    .map((kind) => [`kind-${kind}`, kindLabel(kind)]);
}

/**
 * One line for each kind, with its share if there are several.
 *
 * @param {[Kind, number][]} parts
 * @param {number} whole
 */
export function kindList(parts, whole) {
  const lines = parts.map(([kind, weight]) => {
    const share = parts.length > 1 ? [" ", span("muted", formatShare(weight, whole))] : [];
    return element("li", {}, swatch(`kind-${kind}`), kindLabel(kind), ...share);
  });
  return element("ul", {}, ...lines);
}

/**
 * A bar that is divided among colours.
 *
 * @param {[colour: string, weight: number][]} parts
 */
export function dividedBar(parts) {
  const whole = parts.reduce((sum, [, weight]) => sum + weight, 0);
  const pieces = parts.map(([colour, weight]) => {
    const piece = span("");
    piece.style.background = `var(--${colour})`;
    piece.style.width = `${(100 * weight) / whole}%`;
    return piece;
  });
  return span("divided", ...pieces);
}
