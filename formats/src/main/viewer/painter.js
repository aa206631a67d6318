// Draws the rows that are in view.

import { ROW_HEIGHT } from "./layout.js";
import { withoutClass, withoutPackage } from "./names.js";

/** @import { Box } from "./call-tree.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Matches } from "./search.js" */

/**
 * @typedef {object} Scene
 * @property {Layout} layout
 * @property {number} top how far the graph is scrolled
 * @property {number} height of the part in view
 * @property {Box | undefined} current
 * @property {Matches | undefined} matches
 */

/** @typedef {{x: number, y: number, width: number}} Bounds */

const BOX_HEIGHT = ROW_HEIGHT - 1;
const TEXT_PADDING = 4;
const NARROWEST_LABEL = 36;
const STRIPE_SPACING = 9;
const FADED = 0.3;
const FADED_TEXT = 0.75;
const SHADES = 5;
const SHADE_STEP = 0.035;

export class Painter {
  #context;
  #theme = getComputedStyle(document.documentElement);

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** @param {Scene} scene */
  paint(scene) {
    const { layout, top, height, current } = scene;
    const context = this.#context;
    context.canvas.style.height = `${height}px`;
    context.canvas.width = Math.round(layout.width * devicePixelRatio);
    context.canvas.height = Math.round(height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `12px ${this.#style("font")}`;
    context.textBaseline = "middle";
    const inView = layout.rows.slice(top / ROW_HEIGHT, (top + height) / ROW_HEIGHT + 1);
    for (const box of inView.flat()) {
      this.#box(box, onScreen(scene, box), scene);
    }
    if (current) {
      this.#outline(onScreen(scene, current), "text", 1.5);
    }
  }

  /**
   * @param {Box} box
   * @param {Bounds} bounds
   * @param {Scene} scene
   */
  #box(box, bounds, { layout, matches }) {
    const context = this.#context;
    const matched = matches?.methods.has(box.method);
    const faded = !matched && (matches !== undefined || box.depth < layout.focus.depth);
    const { kind } = box;
    const isMarker = kind === "marker" && !matched;
    context.globalAlpha = (faded ? FADED : 1) * shade(box.method.name);
    context.fillStyle = this.#style(matched ? "match" : `kind-${kind}`);
    context.beginPath();
    context.roundRect(bounds.x, bounds.y, bounds.width, BOX_HEIGHT, 2);
    context.fill();
    if (isMarker) {
      this.#stripes(bounds);
      this.#outline(bounds, "marker-text", 1);
    }
    if (bounds.width >= NARROWEST_LABEL) {
      context.globalAlpha = faded ? FADED_TEXT : 1;
      const ink = faded ? "text" : "box-text";
      context.fillStyle = this.#style(isMarker ? "marker-text" : ink);
      const label = this.#fit(box.method.name, bounds.width - 2 * TEXT_PADDING);
      context.fillText(label, bounds.x + TEXT_PADDING, bounds.y + ROW_HEIGHT / 2);
    }
    context.globalAlpha = 1;
  }

  /**
   * Fills the current path.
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
   * Gives up the package first, then the class, and only then the end.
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
    return this.#theme.getPropertyValue(`--${name}`);
  }
}

/**
 * On whole device pixels, with a gap on the right if the box can spare it.
 *
 * @param {Scene} scene
 * @param {Box} box
 * @returns {Bounds}
 */
function onScreen({ layout, top }, box) {
  const snap = (/** @type {number} */ at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
  const { x, y, width } = layout.bounds(box);
  const snapped = snap(x + width) - snap(x);
  return {
    x: snap(x),
    y: snap(y - top),
    width: snapped > 2 ? snapped - 1 : Math.max(snapped, 1 / devicePixelRatio),
  };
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
