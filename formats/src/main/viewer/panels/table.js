// A table of methods that sorts by any column. It shows its rows a part at a time.

import { bindKeys, element } from "../common/dom.js";
import { formatNumber } from "../common/figures.js";
import { methodLabel, withoutPackage } from "../common/names.js";

/** @import { Content } from "../common/dom.js" */
/** @import { Method } from "../data/stacks.js" */

/**
 * @template Row
 * @typedef {object} TableColumn
 * @property {string} id also the class of its cells
 * @property {string} label
 * @property {string} title
 * @property {(row: Row) => Content} cell
 * @property {(row: Row) => number | string} key numbers sort downwards, and text upwards
 */

const ROWS_AT_A_TIME = 200;

/**
 * @template {{method: Method}} Row
 * @param {HTMLElement} place
 * @param {object} table
 * @param {TableColumn<Row>[]} table.columns the first is sorted by unless another is asked for
 * @param {Row[]} table.rows their order settles ties
 * @param {string} table.sort a column's id, after a minus sign for the reverse order
 * @param {string} table.ifEmpty
 * @param {(sort: string) => void} table.onSort
 * @param {(row: Row) => void} table.onPick
 */
export function showTable(place, { columns, rows, sort, ifEmpty, onSort, onPick }) {
  const sorted = columns.find(({ id }) => id === sort.replace("-", "")) ?? columns[0];
  const reversed = sort === `-${sorted.id}`;
  const ordered = sortedBy(rows, sorted.key, reversed);
  const upwards = reversed !== (rows.length > 0 && typeof sorted.key(rows[0]) === "string");
  const headings = columns.map(({ id, label, title }) => {
    const onclick = () => onSort(id === sorted.id && !reversed ? `-${id}` : id);
    const ariaSort = id !== sorted.id ? null : upwards ? "ascending" : "descending";
    const button = element("button", { className: "plain", value: id, title, onclick }, label);
    return element("th", { className: id, ariaSort }, button);
  });

  const body = element("tbody", {});
  const more = element("button", { className: "more", onclick: () => extend() });
  const extend = () => {
    const next = ordered.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME);
    body.append(...next.map((row) => tableRow(columns, row, () => onPick(row))));
    more.hidden = body.rows.length === ordered.length;
    more.textContent = `Show more of the other ${formatNumber(ordered.length - body.rows.length)}`;
  };
  extend();
  body.rows[0]?.setAttribute("tabindex", "0");

  const headingHadFocus = place.querySelector("th :focus") !== null;
  place.replaceChildren(
    element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body),
    rows.length > 0 ? more : element("p", { className: "empty" }, ifEmpty),
  );
  if (headingHadFocus) {
    headings[columns.indexOf(sorted)].querySelector("button")?.focus();
  }
}

/** @returns {TableColumn<{method: Method}>} */
export function methodColumn() {
  return {
    id: "method",
    label: "Method",
    title: "Sorts by class and method",
    cell: ({ method }) => methodLabel(method),
    key: ({ method }) => withoutPackage(method.name).toLowerCase(),
  };
}

/**
 * @param {HTMLElement} place
 * @param {string} key a method's
 */
export function markRow(place, key) {
  for (const row of place.querySelectorAll("tr")) {
    row.ariaCurrent = row.dataset.key === key ? "true" : null;
  }
}

/**
 * Lets the arrow keys go through the rows while the table is in view.
 *
 * @param {HTMLElement} place
 */
export function followTableKeys(place) {
  /** @param {"previousElementSibling" | "nextElementSibling"} towards */
  const move = (towards) => {
    const from = place.querySelector("tbody tr:focus");
    const to = from ? from[towards] : place.querySelector("tbody tr");
    if (to instanceof HTMLElement) {
      to.focus();
    }
  };
  bindKeys(
    document.body,
    { ArrowUp: () => move("previousElementSibling"), ArrowDown: () => move("nextElementSibling") },
    ({ target }) => !place.hidden && !(target instanceof Element && target.closest("#details")),
  );
}

/**
 * @template {{method: Method}} Row
 * @param {TableColumn<Row>[]} columns
 * @param {Row} row
 * @param {() => void} pick
 */
function tableRow(columns, row, pick) {
  const cells = columns.map((column) => element("td", { className: column.id }, column.cell(row)));
  const made = element("tr", { tabIndex: -1, onclick: pick }, ...cells);
  made.dataset.key = row.method.key;
  bindKeys(made, { Enter: pick });
  return made;
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => number | string} keyOf
 * @param {boolean} reversed
 */
function sortedBy(rows, keyOf, reversed) {
  const sign = reversed ? -1 : 1;
  return rows
    .map((row) => {
      const key = keyOf(row);
      return { row, key: typeof key === "number" ? -key : key };
    })
    .sort((one, other) => (one.key === other.key ? 0 : one.key < other.key ? -sign : sign))
    .map(({ row }) => row);
}
