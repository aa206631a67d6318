// The JSON that the package dev.jfathom.formats.html puts into the page.

/** @import { Kind } from "../common/kinds.js" */

/** @typedef {string} Column little-endian numbers, deflated, in base 64 */

/**
 * @typedef {object} Event
 * @property {string} name
 * @property {"cpu" | "wall" | "alloc" | "lock" | "counter"} kind
 * @property {"nanoseconds" | "bytes" | "events"} unit
 * @property {number} interval in the unit; 0 if there is none
 * @property {number} stepNanos between the samples of one row; 0 if a row is a point in time
 * @property {number} [sampleWeight] of one independent sample, for estimates of bytes and counts
 */

/**
 * How one event was recorded. What is unknown is empty or zero.
 *
 * @typedef {object} Recording
 * @property {boolean} ours whether jfathom recorded it; if not, it is not known which stacks are
 *   complete, or what was lost
 * @property {boolean} timed
 * @property {string} program
 * @property {number} pid
 * @property {string} runtime
 * @property {string} engine
 * @property {number} startMillis
 * @property {number} durationMillis
 * @property {number} cpuNanos what the target used, by its own clock
 * @property {Event} event
 * @property {number} samples the real ones: complete, guessed and incomplete
 * @property {number} complete
 * @property {number} guessed
 * @property {{reason: string, samples: number}[]} incomplete
 * @property {number} inlinedCode real samples that have the marker [inlined code]
 * @property {number} unsampled intervals of CPU time that gave no sample
 * @property {number} lost
 * @property {number} [cpuShare]
 * @property {number} leftOut samples that -I and -X dropped
 * @property {"exact" | "marked" | "approximate" | "unknown" | "none"} inlining
 * @property {string[]} notes
 */

/**
 * @typedef {object} MethodData
 * @property {string} name
 * @property {string} [library]
 * @property {string} [file]
 * @property {string[]} [inlined] for [inlined code], the methods that can have run, heaviest first
 * @property {number} [excerpt]
 */

/**
 * Stacks are numbered depth first.
 *
 * @typedef {object} StackData
 * @property {Kind[]} kinds
 * @property {Column} frameMethods
 * @property {Column} frameKinds
 * @property {Column} frameLines 0 if unknown
 * @property {Column} stackFrames the innermost frame
 * @property {Column} parentDistances a stack's number less its parent's
 */

/**
 * @typedef {object} RowData
 * @property {Column} rowStacks
 * @property {Column} rowThreads
 * @property {Column} rowStates
 * @property {Column} rowCounts
 * @property {Column} rowWeights
 * @property {Column} rowMillisSteps the time since the previous row; a row has no time if the
 *   running sum is negative
 */

/** @typedef {{recording: Recording} & StackData & RowData} SeriesData */

/**
 * @typedef {object} ProfileData
 * @property {string} title
 * @property {string} runtimeName
 * @property {number} minWidthPercent
 * @property {boolean} reverse
 * @property {string[]} states
 * @property {{name: string, tid: number}[]} threads
 * @property {SeriesData[]} series
 * @property {MethodData[]} methods
 * @property {Record<number, string>[]} excerpts source text by line
 * @property {string[]} sourceNotes
 * @property {boolean} searchedSources
 */

/** @typedef {{before: Column, after: Column, significant: Column}} ChangeData of shares */

/**
 * The whole of each profile, by the comparison's measure.
 *
 * @typedef {object} Amounts
 * @property {Event["unit"]} unit
 * @property {string} summary
 * @property {number} before
 * @property {number} after
 */

/**
 * @typedef {object} Comparison
 * @property {string} title
 * @property {string} runtimeName
 * @property {number} minWidthPercent
 * @property {string} measure such as "time per run"
 * @property {string} sensitivity sentences on what the comparison can show, and what it assumes
 * @property {Amounts} [amounts] absent if shares are compared
 * @property {Recording} before
 * @property {Recording} after
 * @property {MethodData[]} methods
 * @property {ChangeData} stackSelf
 * @property {ChangeData} stackTotal
 * @property {Column} rowMethods
 * @property {ChangeData} rowSelf
 * @property {ChangeData} rowTotal
 */

/** @typedef {Comparison & StackData} DiffData */

/** @param {Column} column */
export async function unpackInts(column) {
  return new Int32Array(await inflate(column));
}

/** @param {Column} column */
export async function unpackDoubles(column) {
  return new Float64Array(await inflate(column));
}

/** @param {Column} column */
function inflate(column) {
  const text = atob(column);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) {
    bytes[at] = text.charCodeAt(at);
  }
  const packed = new ReadableStream({
    start(stream) {
      stream.enqueue(bytes);
      stream.close();
    },
  });
  return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}
