// How a profile was recorded, and how far it can be trusted.

import { element, factList, span } from "../common/dom.js";
import {
  formatAmount,
  formatCount,
  formatNumber,
  formatShare,
  formatTime,
} from "../common/figures.js";
import { dividedBar, swatch } from "../common/kinds.js";
import { durationOf, startOf } from "./header.js";

/** @import { Content } from "../common/dom.js" */
/** @import { Recording } from "../data/page-data.js" */

/**
 * The samples that the timeline picks.
 *
 * @typedef {{samples: number, withMarker: (name: string) => number}} Picked
 */

const UNKNOWN = "Unknown";

/** @type {Record<Recording["inlining"], [colour: string, verdict: string, reason: string]>} */
const INLINING = {
  exact: ["sound", "Exact", "The innermost method of every sample is known."],
  marked: [
    "unchanged",
    "Partly known",
    "Where the JVM does not tell which inlined method ran, the stack ends in [inlined code].",
  ],
  approximate: [
    "doubtful",
    "Approximate",
    "Time can show in a neighbouring inlined method or line. Frames that are not inlined are right.",
  ],
  unknown: ["unchanged", UNKNOWN, "The file does not say whether DebugNonSafepoints was on."],
  none: ["unchanged", "None", "The profile has no Java frames."],
};

/**
 * @param {Recording} recording
 * @param {string[]} otherNotes
 * @param {Picked} [picked] if that is only a part
 */
export function qualityReport(recording, otherNotes, picked) {
  const notes = [...recording.notes, ...otherNotes].map((note) => element("li", {}, note));
  const [colour, verdict, reason] = INLINING[recording.inlining];
  const share = formatShare(recording.inlinedCode, recording.samples);
  const marked = recording.inlinedCode > 0 ? ` That is ${share} of the samples.` : "";
  const cards = [
    card("Stacks", ...aboutStacks(recording, picked)),
    ...(recording.event.kind === "cpu" ? [card("CPU time", ...aboutCpu(recording))] : []),
    card("Inlined frames", headline(swatch(colour), verdict), element("p", {}, reason + marked)),
    card("Recording", aboutRecording(recording)),
    card("Sampling", aboutSampling(recording)),
  ];
  return [
    element("ul", { className: "notes" }, ...notes),
    element("div", { className: "cards" }, ...cards),
  ];
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
function card(title, ...content) {
  return element("article", {}, element("h3", {}, title), ...content);
}

/** @param {Content[]} content */
function headline(...content) {
  return element("p", { className: "headline" }, ...content);
}

/** @param {Recording} recording */
function aboutRecording(recording) {
  return factList([
    ["Program", recording.program],
    ["Process", recording.pid > 0 ? String(recording.pid) : ""],
    ["JVM", recording.runtime || UNKNOWN],
    ["Start", startOf(recording)],
    ["Duration", durationOf(recording) || UNKNOWN],
  ]);
}

/** @param {Recording} recording */
function aboutSampling({ ours, timed, engine, event, samples, unsampled, lost, leftOut }) {
  const usesEngine = event.kind === "cpu" || event.kind === "wall";
  const unsampledShare = formatShare(unsampled, samples + unsampled);
  const lostShare = `${formatNumber(lost)} (${formatShare(lost, lost + samples)})`;
  return factList([
    ["Engine", ours ? (usesEngine ? engine : "") : "Not jfathom's"],
    ["Event", event.name],
    ["Interval", timed && event.interval > 0 ? formatAmount(event.interval, event) : ""],
    ["Samples", formatNumber(samples)],
    ["Lost", lost > 0 ? lostShare : ours ? "None" : UNKNOWN],
    ["Unsampled", unsampled > 0 ? `${formatNumber(unsampled)} (${unsampledShare})` : ""],
    ["Filter", leftOut > 0 ? `${formatCount(leftOut, "sample")} left out by -I or -X` : ""],
  ]);
}

/**
 * @param {Recording} recording
 * @param {Picked} [picked]
 */
function aboutStacks({ ours, samples, complete, guessed, incomplete }, picked) {
  if (samples === 0) {
    return [headline("None")];
  }
  const marked = [
    { colour: "doubtful", label: "Root found by scanning", marker: "[guessed]", count: guessed },
    ...incomplete.map(({ reason, samples: count }) => ({
      colour: "broken",
      label: `Incomplete: ${reason}`,
      marker: `[incomplete: ${reason}]`,
      count,
    })),
  ].map((part) => ({ ...part, inPicked: picked?.withMarker(part.marker) ?? 0 }));
  const allPicked = picked ? picked.samples - picked.withMarker("[unsampled]") : 0;
  const unmarked = {
    colour: ours ? "sound" : "unchanged",
    label: ours ? "Complete" : "Not marked as incomplete",
    count: complete,
    inPicked: marked.reduce((rest, part) => rest - part.inPicked, allPicked),
  };
  const parts = [unmarked, ...marked].filter(({ count }) => count > 0);
  /** @type {(tag: "th" | "td", cells: Content[]) => HTMLElement} */
  const row = (tag, cells) =>
    element("tr", {}, ...cells.slice(0, picked ? 4 : 3).map((cell) => element(tag, {}, cell)));
  const rows = parts.map(({ colour, label, count, inPicked }) =>
    row("td", [
      span("", swatch(colour), label),
      formatNumber(count),
      formatShare(count, samples),
      formatShare(inPicked, allPicked),
    ]),
  );
  return [
    headline(ours ? `${formatShare(complete, samples)} complete` : UNKNOWN),
    dividedBar(parts.map(({ colour, count }) => [colour, count])),
    element("table", {}, row("th", ["", "Samples", "Share", "Picked"]), ...rows),
  ];
}

/** @param {Recording} recording */
function aboutCpu({ cpuShare, cpuNanos, samples, unsampled, event }) {
  if (cpuShare === undefined) {
    return [headline(UNKNOWN), element("p", {}, "The profile lacks the target's own CPU time.")];
  }
  return [
    headline(`${formatShare(cpuShare, 1)} accounted for`),
    dividedBar([
      ["sound", Math.min(cpuShare, 1)],
      ["unchanged", Math.max(1 - cpuShare, 0)],
    ]),
    factList([
      ["Target's clock", formatTime(cpuNanos)],
      ["In samples", formatTime(samples * event.interval)],
      ["Shown as [unsampled]", unsampled > 0 ? formatTime(unsampled * event.interval) : ""],
    ]),
  ];
}
