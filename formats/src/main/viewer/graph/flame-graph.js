// The flame graph, and how pointer, keys and the window act on it.

import { bindKeys, byId, isField } from "../common/dom.js";
import { showBreadcrumbs } from "./breadcrumbs.js";
import { Layout, ROW_HEIGHT } from "./layout.js";
import { MOVES_BY_KEY, toNextMatch } from "./navigation.js";
import { Painter } from "./painter.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

/** @import { Content } from "../common/dom.js" */
/** @import { Box } from "../data/call-tree.js" */
/** @import { Matches } from "../data/search.js" */
/** @import { Move } from "./navigation.js" */

/**
 * How boxes are coloured and described. Colours are names in the theme.
 *
 * @typedef {object} Look
 * @property {(box: Box) => {colour: string, opacity: number}} fill
 * @property {string} ink the colour of labels
 * @property {(box: Box, focus: Box) => [label: string, value: Content][]} describe
 */

/** @typedef {{focus: Box, look: Look, matches: Matches | undefined}} Picture */

export class FlameGraph {
  #scroller = byId("graph", HTMLElement);
  #extent = byId("extent", HTMLElement);
  #canvas = byId("canvas", HTMLCanvasElement);
  #painter = new Painter(this.#canvas);
  #minShare;
  #zoom;
  #picture;
  #layout;
  /** @type {Box | undefined} under the pointer, or reached by keys */
  #current;
  /** @type {MouseEvent | undefined} present while the pointer picks the current box */
  #pointer;

  /**
   * @param {Picture} picture
   * @param {number} minWidthPercent
   * @param {(box: Box) => void} zoom asks for a picture with another focus
   */
  constructor(picture, minWidthPercent, zoom) {
    this.#picture = picture;
    this.#minShare = minWidthPercent / 100;
    this.#zoom = zoom;
    this.#layout = new Layout(picture.focus, 0, Infinity);
    this.#followPointer();
    this.#followKeys();
    this.#followWindow();
    this.#focusOn(picture.focus);
  }

  /** The box that keys act on. */
  get pointedAt() {
    return this.#current ?? this.#layout.focus;
  }

  /** @param {Picture} picture */
  show(picture) {
    this.#picture = picture;
    if (picture.focus !== this.#layout.focus || this.#layout.width === 0) {
      this.#focusOn(picture.focus);
      return;
    }
    if (this.#layout.width !== this.#extent.clientWidth) {
      this.#arrange(picture.focus);
    }
    this.#draw();
  }

  goToNextMatch() {
    if (this.#picture.matches) {
      this.#move(toNextMatch(this.#picture.matches));
    }
  }

  #followPointer() {
    /** @param {MouseEvent | undefined} pointer */
    const point = (pointer) => {
      const before = this.#current;
      this.#pointer = pointer;
      this.#current = pointer && this.#boxUnder(pointer);
      if (this.#current === before) {
        this.#describe();
      } else {
        this.#draw();
      }
    };
    this.#canvas.addEventListener("mousemove", point);
    this.#canvas.addEventListener("mouseleave", () => point(undefined));
    this.#canvas.addEventListener("click", (event) => {
      point(event);
      this.#zoom(this.pointedAt);
    });
  }

  #followKeys() {
    const applies = (/** @type {KeyboardEvent} */ { target }) =>
      this.#isShown() && !(target instanceof Element && target.closest("#details, #lanes"));
    for (const [key, move] of Object.entries(MOVES_BY_KEY)) {
      bindKeys(document.body, { [key]: () => this.#move(move) }, applies);
    }
    bindKeys(this.#canvas, { Enter: () => this.#zoom(this.pointedAt) });
    document.body.addEventListener("keyup", ({ key, target }) => {
      if (key === "Tab" && target === this.#canvas) {
        this.#move((from) => from);
      }
    });
  }

  #followWindow() {
    const refresh = () => {
      if (!this.#isShown()) {
        this.#pointer = undefined;
        this.#current = undefined;
      }
      this.#arrange(this.#layout.focus);
      this.#draw();
    };
    const followPixelRatio = () =>
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
        "change",
        () => {
          refresh();
          followPixelRatio();
        },
        { once: true },
      );
    followPixelRatio();
    new ResizeObserver(refresh).observe(this.#scroller);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
    this.#scroller.addEventListener("scroll", () => this.#draw());
  }

  #isShown() {
    return this.#extent.clientWidth > 0;
  }

  /** @param {Move} move */
  #move(move) {
    const from = this.pointedAt;
    this.#pointer = undefined;
    this.#current = move(from, this.#layout) ?? from;
    if (!isField(document.activeElement)) {
      this.#canvas.focus({ preventScroll: true });
    }
    this.#reveal(this.#current, 2 * ROW_HEIGHT);
    this.#draw();
  }

  /** @param {Box} focus */
  #focusOn(focus) {
    this.#current = undefined;
    this.#arrange(focus);
    this.#reveal(focus, this.#scroller.clientHeight / 2);
    showBreadcrumbs(focus, this.#zoom);
    this.#draw();
  }

  /** @param {Box} focus */
  #arrange(focus) {
    const minWeight = this.#minShare * focus.path()[0].total;
    this.#layout = new Layout(focus, this.#extent.clientWidth, minWeight);
    const { rows } = this.#layout;
    this.#extent.style.height = `${rows.length * ROW_HEIGHT}px`;
    if (this.#current && !rows[this.#current.depth]?.includes(this.#current)) {
      this.#current = undefined;
    }
  }

  /**
   * Scrolls as little as it takes to show the box, its caller, and some room below.
   *
   * @param {Box} box
   * @param {number} room
   */
  #reveal(box, room) {
    const { scrollTop, clientHeight } = this.#scroller;
    const { y } = this.#layout.bounds(box);
    this.#scroller.scrollTop = Math.min(
      Math.max(scrollTop, y + room - clientHeight),
      y - ROW_HEIGHT,
    );
  }

  /** @param {MouseEvent} pointer */
  #boxUnder({ x, y }) {
    const corner = this.#extent.getBoundingClientRect();
    return this.#layout.boxAt(x - corner.x, y - corner.y);
  }

  #draw() {
    if (this.#pointer) {
      this.#current = this.#boxUnder(this.#pointer);
    }
    this.#painter.paint({
      layout: this.#layout,
      top: this.#scroller.scrollTop,
      height: this.#scroller.clientHeight,
      pixelRatio: devicePixelRatio,
      current: this.#current,
      look: this.#picture.look,
      matches: this.#picture.matches,
    });
    this.#canvas.style.cursor = this.#current ? "pointer" : "";
    this.#describe();
  }

  /** Keeps the tooltip with the current box while that is in view. */
  #describe() {
    if (this.#current) {
      const corner = this.#extent.getBoundingClientRect();
      const view = this.#scroller.getBoundingClientRect();
      const { x, y } = this.#layout.bounds(this.#current);
      const point = this.#pointer ?? { x: corner.x + x, y: corner.y + y + ROW_HEIGHT / 2 };
      if (point.y >= view.top && point.y <= view.bottom) {
        const facts = this.#picture.look.describe(this.#current, this.#layout.focus);
        showTooltip(this.#current.method.name, facts, point);
        return;
      }
    }
    hideTooltip();
  }
}
