// Where the boxes are, for one zoom and one width.

/** @import { Box } from "../data/call-tree.js" */

export const ROW_HEIGHT = 20;

const NARROWEST_PIXELS = 0.5;

export class Layout {
  /**
   * @param {Box} focus the box that fills the width, as its ancestors do
   * @param {number} width in CSS pixels
   * @param {number} minWeight boxes with less are left out
   */
  constructor(focus, width, minWeight) {
    this.focus = focus;
    this.width = width;
    const least = Math.max(minWeight, (NARROWEST_PIXELS * focus.total) / Math.max(width, 1));
    /** @param {Box[]} row */
    const below = (row) => row.flatMap((box) => box.children.filter(({ total }) => total >= least));
    /** The boxes wide enough to see, by depth and then from the left. */
    this.rows = focus.path().map((box) => [box]);
    for (let row = below([focus]); row.length > 0; row = below(row)) {
      this.rows.push(row);
    }
  }

  /**
   * In CSS pixels from the top left of the whole graph.
   *
   * @param {Box} box
   */
  bounds(box) {
    const y = box.depth * ROW_HEIGHT;
    if (box.depth <= this.focus.depth) {
      return { x: 0, y, width: this.width };
    }
    const scale = this.width / this.focus.total;
    return { x: (box.start - this.focus.start) * scale, y, width: box.total * scale };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Box | undefined}
   */
  boxAt(x, y) {
    return this.rows[Math.floor(y / ROW_HEIGHT)]?.find((box) => {
      const bounds = this.bounds(box);
      return x >= bounds.x && x < bounds.x + bounds.width;
    });
  }
}
