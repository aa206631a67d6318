// Draws the rows that are in view.

import { withoutClass, withoutPackage } from "../common/names.js";
import { ROW_HEIGHT } from "./layout.js";

/** @import { Box } from "../data/call-tree.js" */
/** @import { Look } from "./flame-graph.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Matches } from "../data/search.js" */

/**
 * @typedef {object} Scene
 * @property {Layout} layout
 * @property {Look} look
 * @property {number} top how far the graph is scrolled
 * @property {number} height of the part in view
 * @property {number} pixelRatio
 * @property {Box | undefined} current
 * @property {Matches | undefined} matches
 */

/** @typedef {{x: number, y: number, width: number}} Bounds */

const BOX_HEIGHT = ROW_HEIGHT - 1;
const TEXT_PADDING = 4;
const NARROWEST_LABEL = 36;
const NARROWEST_ROUNDED = 6;
const STRIPE_SPACING = 9;
const FADED = 0.3;
const FADED_TEXT = 0.75;

export class Painter {
  #context;
  #theme = getComputedStyle(document.documentElement);
  /** @type {Map<string, string>} what this painting has read from the theme */
  #styles = new Map();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** @param {Scene} scene */
  paint(scene) {
    const { layout, top, height, pixelRatio, current } = scene;
    const context = this.#context;
    this.#styles.clear();
    context.canvas.style.height = `${height}px`;
    context.canvas.width = Math.round(layout.width * pixelRatio);
    context.canvas.height = Math.round(height * pixelRatio);
    context.scale(pixelRatio, pixelRatio);
    context.font = `12px ${this.#style("font")}`;
    context.textBaseline = "middle";
    const inView = layout.rows.slice(top / ROW_HEIGHT, (top + height) / ROW_HEIGHT + 1);
    for (const box of inView.flat()) {
      this.#box(box, onScreen(scene, box), scene);
    }
    context.globalAlpha = 1;
    if (current) {
      this.#outline(onScreen(scene, current), "text", 1.5);
    }
  }

  /**
   * @param {Box} box
   * @param {Bounds} bounds
   * @param {Scene} scene
   */
  #box(box, bounds, { layout, look, matches }) {
    const context = this.#context;
    const matched = matches?.methods.has(box.method);
    const faded = !matched && (matches !== undefined || box.depth < layout.focus.depth);
    const { colour, opacity } = look.fill(box);
    const isMarker = colour === "kind-marker" && !matched;
    context.globalAlpha = matched ? 1 : (faded ? FADED : 1) * opacity;
    context.fillStyle = this.#style(matched ? "match" : colour);
    if (bounds.width < NARROWEST_ROUNDED) {
      context.fillRect(bounds.x, bounds.y, bounds.width, BOX_HEIGHT);
      return;
    }
    context.beginPath();
    context.roundRect(bounds.x, bounds.y, bounds.width, BOX_HEIGHT, 2);
    context.fill();
    if (isMarker) {
      this.#stripes(bounds);
      this.#outline(bounds, "marker-text", 1);
    }
    if (bounds.width >= NARROWEST_LABEL) {
      context.globalAlpha = faded ? FADED_TEXT : 1;
      const ink = matched ? "box-text" : faded ? "text" : look.ink;
      context.fillStyle = this.#style(isMarker ? "marker-text" : ink);
      const label = this.#fit(box.method.name, bounds.width - 2 * TEXT_PADDING);
      context.fillText(label, bounds.x + TEXT_PADDING, bounds.y + ROW_HEIGHT / 2);
    }
  }

  /**
   * Fills the current path with diagonal stripes.
   *
   * @param {Bounds} bounds
   */
  #stripes({ x, y, width }) {
    const context = this.#context;
    context.save();
    context.clip();
    context.beginPath();
    for (let left = x - BOX_HEIGHT; left < x + width; left += STRIPE_SPACING) {
      context.moveTo(left, y + BOX_HEIGHT);
      context.lineTo(left + BOX_HEIGHT, y);
    }
    context.lineWidth = STRIPE_SPACING / 3;
    context.strokeStyle = this.#style("marker-stripe");
    context.stroke();
    context.restore();
  }

  /**
   * @param {Bounds} bounds
   * @param {string} colour
   * @param {number} weight
   */
  #outline({ x, y, width }, colour, weight) {
    const context = this.#context;
    context.lineWidth = weight;
    context.strokeStyle = this.#style(colour);
    context.beginPath();
    context.roundRect(x + weight / 2, y + weight / 2, width - weight, BOX_HEIGHT - weight, 2);
    context.stroke();
  }

  /**
   * Shortens a name to fit: drops the package, then the class, and only then truncates the end.
   *
   * @param {string} name
   * @param {number} room
   */
  #fit(name, room) {
    const widthOf = (/** @type {string} */ text) => this.#context.measureText(text).width;
    const withClass = withoutPackage(name);
    const fitting = [name, withClass, withoutClass(name)].find((text) => widthOf(text) <= room);
    if (fitting) {
      return fitting;
    }
    const characters = [...withClass];
    characters.length = Math.floor((characters.length * room) / widthOf(withClass));
    while (characters.length > 0 && widthOf(`${characters.join("")}…`) > room) {
      characters.pop();
    }
    return `${characters.join("")}…`;
  }

  /** @param {string} name */
  #style(name) {
    const value = this.#styles.get(name) ?? this.#theme.getPropertyValue(`--${name}`);
    this.#styles.set(name, value);
    return value;
  }
}

/**
 * A box's bounds, snapped to device pixels, with a gap on the right if it is wide enough.
 *
 * @param {Scene} scene
 * @param {Box} box
 * @returns {Bounds}
 */
function onScreen({ layout, top, pixelRatio }, box) {
  const snap = (/** @type {number} */ at) => Math.round(at * pixelRatio) / pixelRatio;
  const { x, y, width } = layout.bounds(box);
  const snapped = snap(x + width) - snap(x);
  return {
    x: snap(x),
    y: snap(y - top),
    width: snapped > 2 ? snapped - 1 : Math.max(snapped, 1 / pixelRatio),
  };
}
