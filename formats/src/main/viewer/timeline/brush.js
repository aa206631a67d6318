// The axis of time, and the span that a drag over the lanes picks.

import { byId, span } from "../common/dom.js";
import { formatOffset } from "../common/figures.js";

/** @import { Span } from "../common/address.js" */

const SHORTEST_DRAG_PIXELS = 3;
const PIXELS_FOR_A_TICK = 80;
const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const TICK_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 6, 12].map((count) => count * HOUR),
];

export class Brush {
  #area = byId("brush", HTMLElement);
  #brushed = byId("brushed", HTMLElement);
  #cursor = byId("cursor", HTMLElement);
  /** @type {Span} */
  #axis = { from: 0, to: 1 };
  /** @type {Span | undefined} */
  #range;
  /** @type {PointerEvent | undefined} where the drag began */
  #grip;

  /** @param {(range: Span | undefined) => void} pick is given nothing for a click */
  constructor(pick) {
    const area = this.#area;
    area.onpointerdown = (event) => {
      if (event.button === 0) {
        this.#grip = event;
        area.setPointerCapture(event.pointerId);
      }
    };
    area.onpointermove = (event) => {
      this.#showCursor(event);
      this.#shade(this.#dragged(event) ?? this.#range);
    };
    area.onpointerup = (event) => {
      if (this.#grip) {
        pick(this.#dragged(event));
      }
    };
    area.onlostpointercapture = () => {
      this.#grip = undefined;
      this.#shade(this.#range);
    };
    area.onpointerleave = () => {
      this.#cursor.hidden = true;
    };
    new ResizeObserver(() => this.#showTicks()).observe(area);
  }

  /**
   * @param {Span} axis
   * @param {Span | undefined} range
   */
  show(axis, range) {
    this.#axis = axis;
    this.#range = range;
    this.#showTicks();
    this.#shade(range);
  }

  /** @param {PointerEvent} event */
  #dragged(event) {
    if (!this.#grip || Math.abs(event.x - this.#grip.x) < SHORTEST_DRAG_PIXELS) {
      return undefined;
    }
    const ends = [this.#timeAt(this.#grip), this.#timeAt(event)];
    return { from: Math.floor(Math.min(...ends)), to: Math.ceil(Math.max(...ends)) };
  }

  /** @param {PointerEvent} event */
  #timeAt({ x }) {
    const { left, width } = this.#area.getBoundingClientRect();
    const { from, to } = this.#axis;
    return from + (to - from) * Math.min(Math.max((x - left) / width, 0), 1);
  }

  /**
   * From 0 at the left to 100 at the right.
   *
   * @param {number} time
   */
  #percentAt(time) {
    const { from, to } = this.#axis;
    return Math.min(Math.max((100 * (time - from)) / (to - from), 0), 100);
  }

  /** @param {Span | undefined} range */
  #shade(range) {
    this.#brushed.hidden = !range;
    if (range) {
      this.#brushed.style.left = `${this.#percentAt(range.from)}%`;
      this.#brushed.style.right = `${100 - this.#percentAt(range.to)}%`;
    }
  }

  /** @param {PointerEvent} event */
  #showCursor(event) {
    const time = this.#timeAt(event);
    const pixel = (this.#axis.to - this.#axis.from) / this.#area.clientWidth;
    const label = span(this.#percentAt(time) > 50 ? "before" : "", formatOffset(time, pixel));
    this.#cursor.hidden = false;
    this.#cursor.style.left = `${this.#percentAt(time)}%`;
    this.#cursor.replaceChildren(label);
  }

  #showTicks() {
    const { from, to } = this.#axis;
    const least = ((to - from) * PIXELS_FOR_A_TICK) / Math.max(this.#area.clientWidth, 1);
    const step = TICK_STEPS.find((one) => one >= least) ?? HOUR * Math.ceil(least / HOUR);
    const ticks = [];
    for (let time = step * Math.ceil(from / step); time < to - least / 2; time += step) {
      const tick = span("", formatOffset(time, step));
      tick.style.left = `${this.#percentAt(time)}%`;
      ticks.push(tick);
    }
    byId("axis", HTMLElement).replaceChildren(...ticks);
  }
}
