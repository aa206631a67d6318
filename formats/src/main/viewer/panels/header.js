// Says what was recorded, and in a few words how far it can be trusted.

import { byId } from "../common/dom.js";
import { formatCount, formatShare, formatTime, NANOS_IN_MILLI } from "../common/figures.js";

/** @import { Recording } from "../data/page-data.js" */

/** A profile is flagged if its share of complete stacks, or of CPU time sampled, is below this. */
const SOUND_SHARE = 0.95;

/**
 * @param {string} title
 * @param {string[]} subject empty parts are left out
 */
export function showHeading(title, subject) {
  document.title = `${title} · jfathom`;
  const heading = byId("title", HTMLElement);
  heading.textContent = title;
  heading.title = title;
  byId("subject", HTMLElement).textContent = subject
    .filter((part) => part && part !== title)
    .join(" · ");
}

/** @param {Recording} recording */
export function durationOf({ timed, durationMillis }) {
  return timed ? formatTime(durationMillis * NANOS_IN_MILLI) : "";
}

/** @param {Recording} recording */
export function startOf({ timed, startMillis }) {
  const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "long" });
  return timed ? new Date(startMillis).toLocaleString([], style) : "";
}

/**
 * @param {Recording[]} recordings
 * @param {string[]} otherNotes
 */
export function showVerdict(recordings, otherNotes) {
  /** @param {(recording: Recording) => number} figureOf */
  const sum = (figureOf) => recordings.reduce((all, one) => all + figureOf(one), 0);
  const samples = sum((one) => one.samples);
  const complete = sum((one) => one.complete);
  const lost = sum((one) => one.lost);
  const unsampled = sum((one) => one.unsampled);
  const hasGaps = samples < SOUND_SHARE * (samples + unsampled);
  const leftOut = sum((one) => one.leftOut);
  const notes = sum((one) => one.notes.length) + otherNotes.length;
  const isKnown = samples > 0 && recordings.every((one) => one.ours);
  const isDoubtful =
    notes + lost > 0 ||
    hasGaps ||
    complete < SOUND_SHARE * samples ||
    recordings.some(({ cpuShare = 1 }) => cpuShare < SOUND_SHARE);
  const verdict = byId("verdict", HTMLElement);
  verdict.className = isDoubtful ? "doubtful" : isKnown ? "sound" : "";
  verdict.textContent = [
    formatCount(samples, "sample"),
    isKnown && `${formatShare(complete, samples)} complete`,
    hasGaps && `${formatShare(unsampled, samples + unsampled)} unsampled`,
    lost > 0 && "some lost",
    leftOut > 0 && "filtered",
    notes > 0 && formatCount(notes, "note"),
  ]
    .filter(Boolean)
    .join(" · ");
}
