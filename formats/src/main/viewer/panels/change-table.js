// The methods whose share changed by more than sampling noise, the greatest change first.

import { byId, span } from "../common/dom.js";
import { formatPoints, formatShare } from "../common/figures.js";
import { verdictOf } from "../data/changes.js";
import { methodColumn, showTable } from "./table.js";

/** @import { Address } from "../common/address.js" */
/** @import { Change } from "../data/changes.js" */
/** @import { Matches } from "../data/search.js" */
/** @import { Method } from "../data/stacks.js" */
/** @import { TableColumn } from "./table.js" */

/** @typedef {{method: Method, self: Change, total: Change}} ChangeRow */

/**
 * @param {Address} address
 * @param {ChangeRow[]} changed
 * @param {Matches | undefined} matches
 * @param {string} sort
 */
export function showChangeTable(address, changed, matches, sort) {
  showTable(byId("methods", HTMLElement), {
    columns: [changeColumn("self", "Self"), changeColumn("total", "Total"), methodColumn()],
    rows: changed
      .filter(({ method }) => !matches || matches.methods.has(method))
      .sort((one, other) => Math.abs(other.total.growth) - Math.abs(one.total.growth)),
    sort,
    ifEmpty: matches
      ? "No changed method matches the search."
      : "No method changed by more than sampling noise.",
    onSort: (order) => address.go({ sort: order }),
    onPick: ({ method }) =>
      address.go({ view: "graph", zoom: "", width: "both", search: method.name }),
  });
}

/**
 * @param {"self" | "total"} measure
 * @param {string} label
 * @returns {TableColumn<ChangeRow>}
 */
function changeColumn(measure, label) {
  return {
    id: `${measure}_change`,
    label,
    title: "The share before and after, and the change in percentage points",
    key: (row) => Math.abs(row[measure].growth),
    cell(row) {
      const change = row[measure];
      if (change.before === 0 && change.after === 0) {
        return "";
      }
      const { colour, word } = verdictOf(change);
      const shares = `${formatShare(change.before, 1)} → ${formatShare(change.after, 1)}`;
      const isWhole = change.before === 0 || change.after === 0;
      const points = word && `${isWhole ? `${word} ` : ""}${formatPoints(change.growth)}`;
      return span("change", span("muted", shares), " ", span(colour, points));
    },
  };
}
