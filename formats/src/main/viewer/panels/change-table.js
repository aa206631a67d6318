// The methods that changed by more than noise, the greatest change first.

import { byId, span } from "../common/dom.js";
import { formatGrowth } from "../common/figures.js";
import { formatSides, verdictOf } from "../data/changes.js";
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
      : "No method changed by more than noise.",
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
    title: "Before and after, and the change as a percentage of the first profile's total",
    key: (row) => Math.abs(row[measure].growth),
    cell(row) {
      const change = row[measure];
      if (change.before === 0 && change.after === 0) {
        return "";
      }
      const { colour, word } = verdictOf(change);
      const isWhole = change.before === 0 || change.after === 0;
      const growth = word && `${isWhole ? `${word} ` : ""}${formatGrowth(change.growth)}`;
      return span("change", span("muted", formatSides(change)), " ", span(colour, growth));
    },
  };
}
