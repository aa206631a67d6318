// The graph's state (zoom, current box, matches) and how pointer and keys change it.

import { Box } from "./call-tree.js";
import { bindKeys, byId } from "./dom.js";
import { Layout, ROW_HEIGHT } from "./layout.js";
import { MOVES_BY_KEY, toNextMatch } from "./navigation.js";
import { Painter } from "./painter.js";
import { EMPTY_STACK } from "./profile.js";
import { Tooltip } from "./tooltip.js";

/** @import { Move } from "./navigation.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Matches } from "./search.js" */

export class FlameGraph {
  #scroller = byId("graph", HTMLElement);
  #extent = byId("extent", HTMLElement);
  #canvas = byId("canvas", HTMLCanvasElement);
  #painter = new Painter(this.#canvas);
  #tooltip;
  #minSamples;
  #onZoom;
  #layout;
  /** @type {Box[]} earlier zooms, the latest last */
  #history = [];
  /** @type {Box | undefined} under the pointer, or reached by keys */
  #current;
  /** @type {MouseEvent | undefined} present while the pointer picks the current box */
  #pointer;
  /** @type {Matches | undefined} */
  #matches;

  /**
   * @param {Profile} profile
   * @param {(focus: Box, canGoBack: boolean) => void} onZoom
   */
  constructor(profile, onZoom) {
    this.#tooltip = new Tooltip(profile);
    this.#minSamples = (profile.total[EMPTY_STACK] * profile.settings.minWidthPercent) / 100;
    this.#onZoom = onZoom;
    this.#layout = new Layout(Box.root(profile, profile.settings.reverse), 0, Infinity);
    this.#followPointer();
    this.#followKeys();
    this.#followWindow();
  }

  /**
   * Starts afresh with another tree.
   *
   * @param {Box} root
   */
  show(root) {
    this.#history = [];
    this.#focusOn(root);
  }

  /** @param {Box} box */
  zoom(box) {
    if (box !== this.#layout.focus) {
      this.#history.push(this.#layout.focus);
      this.#focusOn(box);
    }
  }

  zoomOut() {
    this.zoom(this.#layout.rows[0][0]);
  }

  back() {
    const earlier = this.#history.pop();
    if (earlier) {
      this.#focusOn(earlier);
    }
  }

  /** @param {Matches | undefined} matches */
  highlight(matches) {
    this.#matches = matches;
    this.#draw();
  }

  goToNextMatch() {
    if (this.#matches) {
      this.#move(toNextMatch(this.#matches));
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
      this.zoom(this.#current ?? this.#layout.focus);
    });
  }

  #followKeys() {
    for (const [key, move] of Object.entries(MOVES_BY_KEY)) {
      bindKeys(document.body, { [key]: () => this.#move(move) });
    }
    bindKeys(this.#canvas, { Enter: () => this.zoom(this.#current ?? this.#layout.focus) });
    document.body.addEventListener("keyup", ({ key, target }) => {
      if (key === "Tab" && target === this.#canvas) {
        this.#move((from) => from);
      }
    });
  }

  #followWindow() {
    const refresh = () => {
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

  /** @param {Move} move */
  #move(move) {
    const from = this.#current ?? this.#layout.focus;
    this.#pointer = undefined;
    this.#current = move(from, this.#layout) ?? from;
    if (!(document.activeElement instanceof HTMLInputElement)) {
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
    this.#onZoom(focus, this.#history.length > 0);
    this.#draw();
  }

  /** @param {Box} focus */
  #arrange(focus) {
    this.#layout = new Layout(focus, this.#extent.clientWidth, this.#minSamples);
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
      current: this.#current,
      matches: this.#matches,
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
        this.#tooltip.show(this.#current, this.#layout.focus, point);
        return;
      }
    }
    this.#tooltip.hide();
  }
}
