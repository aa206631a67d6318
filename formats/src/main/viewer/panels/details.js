// One method: its figures, its callers and callees, and its lines.

import { byId, element, factList, span, withMeter } from "../common/dom.js";
import { formatAmount, formatMargin, formatNumber, formatShare } from "../common/figures.js";
import { kindList } from "../common/kinds.js";
import { inlinedMethods, methodLabel, withoutPackage } from "../common/names.js";
import { kindsOf, surroundings } from "../data/methods.js";
import { EMPTY_STACK } from "../data/stacks.js";
import { hotLines } from "./hot-lines.js";

/** @import { Address } from "../common/address.js" */
/** @import { MethodRow, Sums } from "../data/methods.js" */
/** @import { Event, ProfileData } from "../data/page-data.js" */
/** @import { Measure, Method, Stacks } from "../data/stacks.js" */

const FIRST_NEIGHBOURS = 5;
const MORE_NEIGHBOURS = 100;

export class Details {
  #panel = byId("details", HTMLElement);
  #address;
  #data;

  /**
   * @param {Address} address
   * @param {ProfileData} data
   */
  constructor(address, data) {
    this.#address = address;
    this.#data = data;
  }

  /**
   * @param {Method} method
   * @param {MethodRow | undefined} row nothing if the method has no samples
   * @param {Stacks} stacks
   * @param {Measure} weights
   * @param {Event} event
   */
  show(method, row, stacks, weights, event) {
    const hadFocus = this.#panel.contains(document.activeElement);
    const heading = element("h2", { tabIndex: -1 }, withoutPackage(method.name));
    const body = row
      ? this.#body(row, stacks, weights, event)
      : [element("p", { className: "empty" }, "It has no samples in the selection.")];
    this.#panel.replaceChildren(this.#bar(method, heading), ...body);
    this.#panel.scrollTop = 0;
    if (hadFocus) {
      heading.focus();
    }
  }

  /**
   * @param {Method} method
   * @param {HTMLElement} heading
   */
  #bar(method, heading) {
    const find = () => this.#address.go({ view: "graph", zoom: "", search: method.name });
    const close = () => this.#address.go({ method: "" });
    return element(
      "div",
      { className: "bar" },
      heading,
      element("button", { id: "find", onclick: find }, "Find in graph"),
      element("button", { id: "close", ariaLabel: "Close", title: "Esc", onclick: close }, "×"),
    );
  }

  /**
   * @param {MethodRow} row
   * @param {Stacks} stacks
   * @param {Measure} weights
   * @param {Event} event
   */
  #body(row, stacks, weights, event) {
    const { method } = row;
    /** @param {number} weight */
    const amount = (weight) =>
      weight > 0
        ? `${formatShare(weight, weights.total[EMPTY_STACK])} · ${formatAmount(weight, event)}`
        : "0%";
    const { callers, callees, lines } = surroundings(stacks, weights, method);
    return [
      factList([
        ["Name", method.name === withoutPackage(method.name) ? "" : method.name],
        ["Library", method.library ?? ""],
        ["Runs", inlinedMethods(method, Number.POSITIVE_INFINITY)],
        ["Total", amount(row.total)],
        ["Error", formatMargin(row.total, weights.total[EMPTY_STACK], event)],
        ["Self", amount(row.self)],
        ["Kind", kindList(kindsOf(row), row.total)],
      ]),
      ...this.#neighbours("Callers", callers, stacks.methods, row.total, event),
      ...this.#neighbours("Callees", callees, stacks.methods, row.total, event),
      ...hotLines(row, lines, this.#data),
    ];
  }

  /**
   * @param {string} title
   * @param {Map<number, Sums>} sums
   * @param {Method[]} methods
   * @param {number} whole
   * @param {Event} event
   */
  #neighbours(title, sums, methods, whole, event) {
    const ranked = [...sums].sort((one, other) => other[1].total - one[1].total);
    const list = element("div", { id: title.toLowerCase(), className: "neighbours" });
    const more = element("button", { className: "more", onclick: () => extend(MORE_NEIGHBOURS) });
    /** @param {number} count */
    const extend = (count) => {
      const shown = list.children.length;
      for (const [id, { total }] of ranked.slice(shown, shown + count)) {
        const link = element(
          "button",
          { onclick: () => this.#address.go({ method: methods[id].key }) },
          withMeter(span("share", formatShare(total, whole)), total / whole),
          methodLabel(methods[id]),
          span("muted", formatAmount(total, event)),
        );
        list.append(link);
      }
      more.hidden = list.children.length === ranked.length;
      more.textContent = `${formatNumber(ranked.length - list.children.length)} more`;
    };
    extend(FIRST_NEIGHBOURS);
    return ranked.length > 0 ? [element("h3", {}, title), list, more] : [];
  }
}
