// A lane for all threads and one for each: a name, a share, and a chart of the weight over time.

import { byId, element, span, withMeter } from "../common/dom.js";
import { formatCount, formatShare } from "../common/figures.js";
import { memo } from "../common/memo.js";
import { peakOf, sliceActivity } from "../data/activity.js";

/** @import { Activity } from "../data/activity.js" */
/** @import { Matches } from "../data/search.js" */
/** @import { Selection, Series } from "../data/series.js" */

const MOST_LANES = 100;
const SVG = "http://www.w3.org/2000/svg";

/** The least height of a bar as a fraction of its lane, so that a single sample is visible. */
const LOWEST_BAR = 0.08;

export class Lanes {
  #series;
  #threads;
  #all;
  #lanes;

  /**
   * @param {Series} series
   * @param {Series["threads"]} found
   * @param {(thread: string) => void} pick is given no number for all threads
   */
  constructor(series, found, pick) {
    this.#series = series;
    this.#threads = found.slice(0, MOST_LANES);
    this.#all = makeLane("All threads", "", () => pick(""));
    this.#lanes = this.#threads.map(({ id, name, tid }) =>
      makeLane(name || `tid ${tid}`, tid ? `tid ${tid}` : "", () => pick(String(id))),
    );
    const unlisted = found.length - this.#threads.length;
    const remark = `${formatCount(unlisted, "quieter thread")} not listed. Find them by name.`;
    byId("lane-list", HTMLElement).replaceChildren(
      ...[this.#all, ...this.#lanes].map(({ row }) => row),
      element("p", { className: "remark" }, unlisted > 0 ? remark : ""),
    );
  }

  /**
   * @param {Selection} selection
   * @param {string[]} picked
   */
  showShares({ weightByThread }, picked) {
    const whole = weightByThread.reduce((sum, weight) => sum + weight, 0);
    this.#all.box.checked = picked.length === 0;
    this.#all.box.disabled = picked.length === 0;
    this.#threads.forEach(({ id }, at) => {
      const { row, box, share, track } = this.#lanes[at];
      box.checked = picked.includes(String(id));
      row.classList.toggle("left-out", picked.length > 0 && !box.checked);
      share.textContent = formatShare(weightByThread[id], whole);
      if (!this.#series.recording.timed) {
        withMeter(track, weightByThread[id] / whole);
      }
    });
  }

  /**
   * The per-thread lanes share one scale. The "All threads" lane has its own.
   *
   * @type {(from: number, to: number, without: string, matches: Matches | undefined) => void}
   */
  draw = memo((from, to, without, matches) => {
    const series = this.#series;
    const axis = { from, to };
    const { all, lanes, fullSlice } = sliceActivity(series, axis, this.#threads, without, matches);
    const scale = Math.min(Math.max(...lanes.map(peakOf)), fullSlice);
    this.#all.track.replaceChildren(chart(all, peakOf(all), series.allStates));
    lanes.forEach((activity, at) => {
      this.#lanes[at].track.replaceChildren(chart(activity, scale, series.allStates));
    });
  });
}

/**
 * @param {string} name
 * @param {string} identity
 * @param {() => void} pick
 */
function makeLane(name, identity, pick) {
  const box = element("input", { type: "checkbox", onchange: pick });
  const share = span("muted");
  const title = `${name}\n${identity}`.trim();
  const track = element("div", { className: "track" });
  const label = element("label", { title }, box, span("name", name), share);
  return { row: element("div", { className: "lane" }, label, track), box, share, track };
}

/**
 * A stacked area chart of the thread states, with the search matches drawn over it.
 *
 * @param {Activity} activity
 * @param {number} scale the weight that fills a slice
 * @param {string[]} stateNames
 */
function chart({ states, matched }, scale, stateNames) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", `0 0 ${matched.length} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  let below = new Float64Array(matched.length);
  states.forEach((weights, state) => {
    if (weights.some(Boolean)) {
      below = below.map((weight, slice) => weight + weights[slice]);
      svg.prepend(area(below, scale, `state-${stateNames[state]}`));
    }
  });
  if (matched.some(Boolean)) {
    svg.append(area(matched, scale, "match-strong"));
  }
  return svg;
}

/**
 * @param {Float64Array} weights
 * @param {number} scale
 * @param {string} colour
 */
function area(weights, scale, colour) {
  const steps = Array.from(weights, (weight) => {
    const height = weight > 0 ? Math.min(Math.max(weight / scale, LOWEST_BAR), 1) : 0;
    return `V${(1 - height).toFixed(2)}h1`;
  });
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", `M0 1${steps.join("")}V1z`);
  path.style.fill = `var(--${colour})`;
  return path;
}
