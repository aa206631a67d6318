// How much each thread did in each slice of time.

import { NANOS_IN_MILLI } from "../common/figures.js";
import { wantedStates } from "./series.js";

/** @import { Span } from "../common/address.js" */
/** @import { Matches } from "./search.js" */
/** @import { Series } from "./series.js" */

/**
 * @typedef {object} Activity
 * @property {Float64Array[]} states for each state's number, the weight in each slice
 * @property {Float64Array} matched for each slice, the weight that the search matches
 */

const MOST_SLICES = 300;

/** The least number of sampling intervals in a slice of CPU time. Fewer would show mostly noise. */
const INTERVALS_IN_A_SLICE = 4;

/**
 * Sums the samples' weight in each slice of the time axis, for all threads together and per lane.
 *
 * @param {Series} series
 * @param {Span} axis
 * @param {{id: number}[]} listed the threads that get a lane
 * @param {string} without lists the thread states to leave out
 * @param {Matches | undefined} matches
 * @returns {{all: Activity, lanes: Activity[], fullSlice: number}} `fullSlice` is the most weight
 *   that one thread can have in a slice, or Infinity for an event that has no such limit
 */
export function sliceActivity(series, axis, listed, without, matches) {
  const { kind, interval } = series.recording.event;
  const isClock = kind === "cpu" || series.stepMillis > 0;
  const steadyMillis = kind === "cpu" ? (INTERVALS_IN_A_SLICE * interval) / NANOS_IN_MILLI : 0;
  const shortest = Math.max(steadyMillis, series.stepMillis, 1);
  const count = Math.min(Math.ceil((axis.to - axis.from) / shortest), MOST_SLICES);
  const sliceMillis = (axis.to - axis.from) / count;
  const blank = () => ({
    states: series.allStates.map(() => new Float64Array(count)),
    matched: new Float64Array(count),
  });
  const all = blank();
  const lanes = listed.map(blank);
  const laneOf = new Int32Array(series.threadCount).fill(-1);
  listed.forEach(({ id }, lane) => {
    laneOf[id] = lane;
  });

  const { stacks, threads, states, counts, weights, millis } = series.rows;
  const stateWanted = wantedStates(series, without);
  /** @type {(activity: Activity, row: number, slice: number, weight: number) => void} */
  const add = (activity, row, slice, weight) => {
    activity.states[states[row]][slice] += weight;
    if (matches?.stacks[stacks[row]]) {
      activity.matched[slice] += weight;
    }
  };
  for (let row = 0; row < stacks.length; row++) {
    if (stateWanted[states[row]] && millis[row] >= 0) {
      const start = (millis[row] - axis.from) / sliceMillis;
      const length = (counts[row] * series.stepMillis) / sliceMillis;
      const last = Math.min(Math.floor(start + length), count - 1);
      for (let slice = Math.max(Math.floor(start), 0); slice <= last; slice++) {
        const overlap = Math.min(start + length, slice + 1) - Math.max(start, slice);
        const weight = length > 0 ? (weights[row] * overlap) / length : weights[row];
        add(all, row, slice, weight);
        if (laneOf[threads[row]] >= 0) {
          add(lanes[laneOf[threads[row]]], row, slice, weight);
        }
      }
    }
  }
  return { all, lanes, fullSlice: isClock ? sliceMillis * NANOS_IN_MILLI : Infinity };
}

/**
 * The weight of the fullest slice.
 *
 * @param {Activity} activity
 */
export function peakOf({ states }) {
  return Math.max(...states[0].map((_, slice) => states.reduce((sum, one) => sum + one[slice], 0)));
}
