// The table of a profile's methods.

import { byId, span, withMeter } from "../common/dom.js";
import { formatAmount, formatShare } from "../common/figures.js";
import { dividedBar, shortKindLabel } from "../common/kinds.js";
import { kindsOf } from "../data/methods.js";
import { methodColumn, showTable } from "./table.js";

/** @import { Address } from "../common/address.js" */
/** @import { MethodRow } from "../data/methods.js" */
/** @import { Event } from "../data/page-data.js" */
/** @import { Matches } from "../data/search.js" */
/** @import { Method } from "../data/stacks.js" */
/** @import { TableColumn } from "./table.js" */

/**
 * @param {Address} address
 * @param {Map<Method, MethodRow>} ranking
 * @param {number} whole
 * @param {Event} event
 * @param {Matches | undefined} matches
 * @param {string} sort
 */
export function showMethodTable(address, ranking, whole, event, matches, sort) {
  const rows = [...ranking.values()]
    .filter(({ method }) => !matches || matches.methods.has(method))
    .sort((one, other) => other.total - one.total || other.self - one.self);
  const mostSelf = rows.reduce((most, row) => Math.max(most, row.self), 1);
  /** @type {(weight: number, most: number) => HTMLElement} */
  const amount = (weight, most) => {
    const figure = span("muted", weight > 0 ? formatAmount(weight, event) : "");
    const share = span(weight > 0 ? "" : "muted", formatShare(weight, whole));
    return withMeter(span("amount", figure, " ", share), weight / most);
  };
  /** @type {TableColumn<MethodRow>[]} */
  const columns = [
    {
      id: "self",
      label: "Self",
      title: "Samples in which the method is innermost",
      cell: (row) => amount(row.self, mostSelf),
      key: (row) => row.self,
    },
    {
      id: "total",
      label: "Total",
      title: "Samples in which the method appears, however often",
      cell: (row) => amount(row.total, rows[0].total),
      key: (row) => row.total,
    },
    methodColumn(),
    {
      id: "tier",
      label: "Tier",
      title: "How the method ran. Sorts by its interpreted and C1 part",
      cell: tierCell,
      key: ({ kinds }) => (kinds.get("interpreted") ?? 0) + (kinds.get("baseline") ?? 0),
    },
  ];
  showTable(byId("methods", HTMLElement), {
    columns,
    rows,
    sort,
    ifEmpty: matches ? "No method matches the search." : "There are no samples to show.",
    onSort: (order) => address.go({ sort: order }),
    onPick: ({ method }) => address.go({ method: method.key }),
  });
}

/** @param {MethodRow} row */
function tierCell(row) {
  const kinds = kindsOf(row);
  const parts = kinds.map(([kind, weight]) => {
    const label = shortKindLabel(kind);
    return kinds.length > 1 ? `${formatShare(weight, row.total)} ${label}` : label;
  });
  const bar = dividedBar(kinds.map(([kind, weight]) => [`kind-${kind}`, weight]));
  const cell = span("tiers", bar, span("muted", parts.join(", ")));
  cell.title = parts.join(", ");
  return cell;
}
