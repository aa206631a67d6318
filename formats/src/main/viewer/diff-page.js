// The page that compares two profiles. It renders each view from the state in the URL.

import { Address } from "./common/address.js";
import { byId, element } from "./common/dom.js";
import { formatCount, formatNumber, formatShare } from "./common/figures.js";
import { memo } from "./common/memo.js";
import { Box } from "./data/call-tree.js";
import { readChanges } from "./data/changes.js";
import { unpackInts } from "./data/page-data.js";
import { findMatches, matchedWeight } from "./data/search.js";
import { measure, readMethods, readStacks } from "./data/stacks.js";
import { CHANGE_LEGEND, changeLook } from "./graph/change-look.js";
import { showChangeTable } from "./panels/change-table.js";
import { buttonGroup } from "./panels/controls.js";
import { durationOf, showHeading, showVerdict } from "./panels/header.js";
import { qualityReport } from "./panels/quality.js";
import { Shell, showLegend } from "./panels/shell.js";
import { followTableKeys } from "./panels/table.js";

/** @import { DiffData } from "./data/page-data.js" */
/** @import { Method } from "./data/stacks.js" */

const WIDTHS = [
  { id: "before", label: "Before", title: "Widths from the first profile" },
  { id: "both", label: "Both", title: "Widths from the mean of both profiles" },
  { id: "after", label: "After", title: "Widths from the second profile" },
];

/** @param {DiffData} data */
export async function openDiff(data) {
  const methods = readMethods(data.methods);
  const stacks = await readStacks(data, methods);
  const self = await readChanges(data.stackSelf, data.amounts);
  const look = changeLook(self, await readChanges(data.stackTotal, data.amounts));
  const changed = await readChangedMethods(data, methods);
  describeComparison(data, changed.length);

  const address = new Address({}, () => render());
  const zoom = (/** @type {Box} */ box) => address.go({ zoom: box.address });
  const shell = new Shell(address, "Changes", data.minWidthPercent, zoom);
  const showWidth = buttonGroup("width", WIDTHS, (width) => address.go({ width }));
  followTableKeys(byId("methods", HTMLElement));
  const matchesOf = memo(findMatches);
  const showChanges = memo(showChangeTable);
  const rootOf = memo((/** @type {string} */ width) => {
    const shares =
      width === "before" || width === "after"
        ? self[width]
        : self.before.map((share, stack) => (share + self.after[stack]) / 2);
    return Box.root(stacks, measure(stacks, shares), false);
  });

  function render() {
    const { state } = address;
    const matches = matchesOf(stacks, state.search);
    const shares =
      matches &&
      [self.before, self.after].map((one) => formatShare(matchedWeight(matches, one), 1));
    shell.show(shares ? `${shares.join(" → ")} matched` : "");
    showWidth(state.width);
    if (shell.view === "graph") {
      shell.showGraph({ focus: rootOf(state.width).find(state.zoom), look, matches }, "");
    } else if (shell.view === "methods") {
      showChanges(address, changed, matches, state.sort);
    }
  }
  render();
}

/**
 * @param {DiffData} data
 * @param {Method[]} methods
 */
async function readChangedMethods(data, methods) {
  const self = await readChanges(data.rowSelf, data.amounts);
  const total = await readChanges(data.rowTotal, data.amounts);
  return Array.from(await unpackInts(data.rowMethods), (method, row) => ({
    method: methods[method],
    self: self.at(row),
    total: total.at(row),
  })).filter((row) => row.self.growth !== 0 || row.total.growth !== 0);
}

/**
 * @param {DiffData} data
 * @param {number} changedMethods
 */
function describeComparison(data, changedMethods) {
  const { title, before, after, amounts, sensitivity } = data;
  showHeading(title, [
    changedMethods > 0
      ? `${formatCount(changedMethods, "method")} changed`
      : "No method changed by more than noise",
    after.event.name,
    amounts?.summary.replace("->", "→") ?? data.measure,
    `${formatNumber(before.samples)} → ${formatCount(after.samples, "sample")}`,
    before.timed && after.timed ? `${durationOf(before)} → ${durationOf(after)}` : "",
  ]);
  showVerdict([before, after], []);
  showLegend(CHANGE_LEGEND);
  byId("quality", HTMLElement).replaceChildren(
    element("p", {}, sensitivity),
    element("h2", {}, "Before"),
    ...qualityReport(before, []),
    element("h2", {}, "After"),
    ...qualityReport(after, []),
  );
}
