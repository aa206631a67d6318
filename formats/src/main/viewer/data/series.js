// The samples of one event, and the part of them that the timeline picks.

import { itemsOf, parseSpan } from "../common/address.js";
import { NANOS_IN_MILLI } from "../common/figures.js";
import { unpackDoubles, unpackInts } from "./page-data.js";
import { readStacks } from "./stacks.js";

/** @import { ProfileData, SeriesData } from "./page-data.js" */
/** @import { Method } from "./stacks.js" */

/** @typedef {Awaited<ReturnType<typeof readSeries>>} Series */
/** @typedef {ReturnType<typeof select>} Selection */

/**
 * @param {SeriesData} data
 * @param {ProfileData} profile
 * @param {Method[]} methods
 */
export async function readSeries(data, profile, methods) {
  const { recording, kinds } = data;
  const [stacks, threads, states, counts] = await Promise.all(
    [data.rowStacks, data.rowThreads, data.rowStates, data.rowCounts].map(unpackInts),
  );
  const weights = await unpackDoubles(data.rowWeights);
  const millis = await unpackDoubles(data.rowMillisSteps);
  const threadWeights = new Float64Array(profile.threads.length);
  const runningWeights = new Float64Array(profile.threads.length);
  const stateSeen = profile.states.map(() => false);
  let endMillis = recording.durationMillis;
  for (let row = 0, time = 0; row < millis.length; row++) {
    time += millis[row];
    millis[row] = time;
    endMillis = Math.max(endMillis, time + 1);
    threadWeights[threads[row]] += weights[row];
    runningWeights[threads[row]] += profile.states[states[row]] === "running" ? weights[row] : 0;
    stateSeen[states[row]] = true;
  }
  const isWall = recording.event.kind === "wall";
  return {
    recording,
    kinds,
    stacks: await readStacks(data, methods),
    rows: { stacks, threads, states, counts, weights, millis },
    threadCount: profile.threads.length,
    /** The threads that have samples, the busiest first. */
    threads: profile.threads
      .map((thread, id) => ({ id, ...thread }))
      .filter(({ id }) => threadWeights[id] > 0)
      .sort(
        (one, other) =>
          runningWeights[other.id] - runningWeights[one.id] ||
          threadWeights[other.id] - threadWeights[one.id],
      ),
    allStates: profile.states,
    /** The thread states that the user can filter by. */
    states: profile.states.filter((_, state) => isWall && stateSeen[state]),
    weight: threadWeights.reduce((sum, weight) => sum + weight, 0),
    endMillis,
    /** How far apart the samples of one row are. */
    stepMillis: recording.event.stepNanos / NANOS_IN_MILLI,
  };
}

/**
 * For each state's number, whether its rows count.
 *
 * @param {Series} series
 * @param {string} without lists the thread states to leave out
 */
export function wantedStates({ allStates, states }, without) {
  return allStates.map((state) => !(states.includes(state) && itemsOf(without).includes(state)));
}

/**
 * Sums the samples in the given time range, threads and states. An empty thread list means all.
 *
 * @param {Series} series
 * @param {string} range
 * @param {string} pickedThreads
 * @param {string} without lists the thread states to leave out
 */
export function select(series, range, pickedThreads, without) {
  const { stacks, threads, states, counts, weights, millis } = series.rows;
  const span = series.recording.timed ? parseSpan(range) : undefined;
  const stateWanted = wantedStates(series, without);
  const threadWanted = new Uint8Array(series.threadCount).fill(pickedThreads ? 0 : 1);
  for (const thread of itemsOf(pickedThreads)) {
    threadWanted[Number(thread)] = 1;
  }
  const selection = {
    isPart: span !== undefined || pickedThreads !== "" || stateWanted.includes(false),
    weight: 0,
    samples: 0,
    weightByStack: new Float64Array(series.stacks.parents.length),
    samplesByStack: new Float64Array(series.stacks.parents.length),
    /** Includes the threads that are not picked. */
    weightByThread: new Float64Array(series.threadCount),
  };
  for (let row = 0; row < stacks.length; row++) {
    const taken = span
      ? samplesBefore(span.to, millis[row], series.stepMillis, counts[row]) -
        samplesBefore(span.from, millis[row], series.stepMillis, counts[row])
      : counts[row];
    if (taken > 0 && stateWanted[states[row]]) {
      const weight = taken === counts[row] ? weights[row] : (weights[row] / counts[row]) * taken;
      selection.weightByThread[threads[row]] += weight;
      if (threadWanted[threads[row]]) {
        selection.weight += weight;
        selection.samples += taken;
        selection.weightByStack[stacks[row]] += weight;
        selection.samplesByStack[stacks[row]] += taken;
      }
    }
  }
  return selection;
}

/**
 * How many of a row's samples come before `limit`. They start at `time` and are `step` apart.
 *
 * @param {number} limit
 * @param {number} time negative if the row has none
 * @param {number} step
 * @param {number} count
 */
function samplesBefore(limit, time, step, count) {
  return time < 0 || time >= limit ? 0 : Math.min(count, Math.ceil((limit - time) / step));
}
