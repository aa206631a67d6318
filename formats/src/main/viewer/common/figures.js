// Numbers for people to read.

/** @import { Event } from "../data/page-data.js" */

/** @typedef {[size: number, name: string][]} Units the greatest first */

const WHOLE_NUMBERS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

const Z_95 = 1.96;

export const NANOS_IN_MILLI = 1e6;

/** @type {Units} */
const TIME_UNITS = [
  [3600e9, "h"],
  [60e9, "min"],
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];

/** @type {Units} */
const BYTE_UNITS = [
  [2 ** 40, "TiB"],
  [2 ** 30, "GiB"],
  [2 ** 20, "MiB"],
  [2 ** 10, "KiB"],
  [1, "B"],
];

/** @param {number} number */
export function formatNumber(number) {
  return WHOLE_NUMBERS.format(number);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} nanos */
export function formatTime(nanos) {
  return inBestUnit(nanos, TIME_UNITS);
}

/**
 * A weight in its event's unit.
 *
 * @param {number} weight
 * @param {Event} event
 */
export function formatAmount(weight, { unit }) {
  if (unit === "events") {
    return formatNumber(weight);
  }
  return inBestUnit(weight, unit === "bytes" ? BYTE_UNITS : TIME_UNITS);
}

/**
 * A weight per run, second or unit of work, which can be a small fraction.
 *
 * @param {number} rate
 * @param {Event["unit"]} unit
 */
export function formatRate(rate, unit) {
  const digits = String(Number(rate.toPrecision(3)));
  if (unit === "events") {
    return rate < 100 ? digits : formatNumber(rate);
  }
  const [units, least] = unit === "bytes" ? [BYTE_UNITS, "B"] : [TIME_UNITS, "ns"];
  return rate > 0 && rate < 1 ? `${digits} ${least}` : inBestUnit(rate, units);
}

/**
 * A weight and its number of samples, or only the latter if the two are the same.
 *
 * @param {number} weight
 * @param {number} samples
 * @param {Event} event
 */
export function formatEvidence(weight, samples, event) {
  const basis = formatCount(samples, "sample");
  const isTheSame = event.unit === "events" && weight === samples;
  return isTheSame ? basis : `${formatAmount(weight, event)} ${event.name} · ${basis}`;
}

/**
 * Formats a share. Only exactly 0 is shown as 0%, and only exactly 1 as 100%.
 *
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
  // Sums of the same weights in another order can differ in their last digits.
  const share = part > 0 ? Number((part / whole).toPrecision(12)) : 0;
  if (share === 0 || share === 1) {
    return `${100 * share}%`;
  }
  const digits = (100 * share).toFixed(1);
  return { "0.0": "<0.1%", "100.0": share < 1 ? ">99.9%" : "100%" }[digits] ?? `${digits}%`;
}

/**
 * A share's margin of error at 95% confidence, computed as in SamplingError.java. Empty for events
 * that measure time, and for exact counts.
 *
 * @param {number} part
 * @param {number} whole
 * @param {Event} event
 */
export function formatMargin(part, whole, { sampleWeight }) {
  if (sampleWeight === undefined || whole === 0) {
    return "";
  }
  const samples = whole / sampleWeight + Z_95 ** 2;
  const share = (part / sampleWeight + Z_95 ** 2 / 2) / samples;
  const margin = Z_95 * Math.sqrt((share * (1 - share)) / samples);
  return `±${(Math.ceil(1000 * margin) / 10).toFixed(1)} points`;
}

/**
 * A change, in percent of the first profile's whole.
 *
 * @param {number} growth
 */
export function formatGrowth(growth) {
  const percent = Math.abs(100 * growth);
  return `${growth < 0 ? "−" : "+"}${percent.toFixed(percent < 0.1 ? 2 : 1)}%`;
}

/**
 * A time since the start, as "1.25 s", "2:05" or "1:00:00".
 *
 * @param {number} millis
 * @param {number} precision the step in milliseconds that must show
 */
export function formatOffset(millis, precision) {
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(precision / 1000)), 0), 3);
  const seconds = Number((millis / 1000).toFixed(decimals));
  if (seconds < 60) {
    return `${seconds} s`;
  }
  const minutes = Math.floor(seconds / 60);
  const rest = `${seconds % 60 < 10 ? "0" : ""}${(seconds % 60).toFixed(decimals)}`;
  return minutes < 60
    ? `${minutes}:${rest}`
    : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

/**
 * @param {number} amount
 * @param {Units} units
 */
function inBestUnit(amount, units) {
  const found = units.find(([size]) => Number((amount / size).toPrecision(3)) >= 1);
  return found ? `${Number((amount / found[0]).toPrecision(3))} ${found[1]}` : "0";
}
