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
      this.#pointer = pointer;
      this.#current = undefined;
      this.#draw();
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
    this.#reveal(this.#current);
    this.#draw();
  }

  /** @param {Box} focus */
  #focusOn(focus) {
    this.#current = undefined;
    this.#arrange(focus);
    this.#reveal(focus);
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
   * Scrolls as little as it takes to show the box and the rows next to it.
   *
   * @param {Box} box
   */
  #reveal(box) {
    const { scrollTop, clientHeight } = this.#scroller;
    const { y } = this.#layout.bounds(box);
    const least = y + 2 * ROW_HEIGHT - clientHeight;
    this.#scroller.scrollTop = Math.min(Math.max(scrollTop, least), y - ROW_HEIGHT);
  }

  #draw() {
    const { scrollTop: top, clientHeight: height } = this.#scroller;
    const corner = this.#canvas.getBoundingClientRect();
    const layout = this.#layout;
    const pointer = this.#pointer;
    if (pointer) {
      this.#current = layout.boxAt(pointer.x - corner.x, pointer.y - corner.y + top);
    }
    const current = this.#current;
    this.#painter.paint({ layout, top, height, current, matches: this.#matches });
    this.#canvas.style.cursor = current ? "pointer" : "";
    const bounds = current && layout.bounds(current);
    if (current && bounds && bounds.y + ROW_HEIGHT > top && bounds.y < top + height) {
      const onBox = { x: corner.x + bounds.x, y: corner.y + bounds.y - top + ROW_HEIGHT / 2 };
      this.#tooltip.show(current, layout.focus, pointer ?? onBox);
    } else {
      this.#tooltip.hide();
    }
  }
}
