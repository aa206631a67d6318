// Tells what is known about one box.

import { byId, element } from "./dom.js";
import { formatNumber, formatSamples, formatShare } from "./figures.js";
import { KIND_LABELS, swatch } from "./kinds.js";
import { EMPTY_STACK } from "./profile.js";

/** @import { Box } from "./call-tree.js" */
/** @import { Profile } from "./profile.js" */

const LISTED_LINES = 4;
const WINDOW_MARGIN = 8;
const POINTER_GAP = 14;

export class Tooltip {
  #element = byId("tooltip", HTMLElement);
  #profile;

  /** @param {Profile} profile */
  constructor(profile) {
    this.#profile = profile;
  }

  /**
   * Appears below a point of the window, or above it if there is no room.
   *
   * @param {Box} box
   * @param {Box} focus
   * @param {{x: number, y: number}} point
   */
  show(box, focus, { x, y }) {
    const tip = this.#element;
    const rows = this.#rows(box, focus)
      .filter(([, value]) => value)
      .flatMap(([label, value]) => [element("dt", label), element("dd", value)]);
    tip.replaceChildren(element("strong", box.method.name), element("dl", ...rows));
    tip.hidden = false;
    const left = Math.min(x + POINTER_GAP, innerWidth - tip.offsetWidth - WINDOW_MARGIN);
    const fitsBelow = y + POINTER_GAP + tip.offsetHeight + WINDOW_MARGIN <= innerHeight;
    const top = fitsBelow ? y + POINTER_GAP : y - POINTER_GAP - tip.offsetHeight;
    tip.style.left = `${Math.max(left, WINDOW_MARGIN)}px`;
    tip.style.top = `${Math.max(top, WINDOW_MARGIN)}px`;
  }

  hide() {
    this.#element.hidden = true;
  }

  /**
   * @param {Box} box
   * @param {Box} focus
   * @returns {[label: string, value: Node | string][]}
   */
  #rows(box, focus) {
    const inZoom = focus.parent && box.depth > focus.depth;
    const ofZoom = inZoom ? `, ${formatShare(box.total, focus.total)} of the zoom` : "";
    return [
      ["Total", this.#amount(box.total) + ofZoom],
      ["Self", box.parent ? this.#amount(box.self) : ""],
      ["Library", box.method.library],
      ["Source", describeSource(box)],
      ["Kind", box.parent ? describeKinds(box) : ""],
    ];
  }

  /** @param {number} samples */
  #amount(samples) {
    const { total, intervalNanos } = this.#profile.settings;
    const amount = total ? `${formatNumber(samples * intervalNanos)} ns` : formatSamples(samples);
    return `${amount}, ${formatShare(samples, this.#profile.total[EMPTY_STACK])}`;
  }
}

/** @param {Box} box */
function describeSource(box) {
  const lines = box.samplesBy((frame) => frame.line).filter(([line]) => line > 0);
  if (lines.length === 0) {
    return box.method.sourceFile;
  }
  const listed = lines
    .slice(0, LISTED_LINES)
    .map(([line, samples]) => `:${line}${partOf(box, samples)}`);
  return box.method.sourceFile + listed.join(", ") + (lines.length > LISTED_LINES ? ", …" : "");
}

/** @param {Box} box */
function describeKinds(box) {
  const kinds = box
    .samplesBy((frame) => frame.kind)
    .map(([kind, samples]) =>
      element("div", swatch(kind), KIND_LABELS[kind] + partOf(box, samples)),
    );
  return element("div", ...kinds);
}

/**
 * @param {Box} box
 * @param {number} samples
 */
function partOf(box, samples) {
  return samples < box.total ? ` (${formatShare(samples, box.total)})` : "";
}
