// What both kinds of page have: the views and their tabs, the search field, and the flame graph.

import { bindKeys, byId, element } from "../common/dom.js";
import { swatch } from "../common/kinds.js";
import { FlameGraph } from "../graph/flame-graph.js";
import { buttonGroup, showInField } from "./controls.js";

/** @import { Address } from "../common/address.js" */
/** @import { Box } from "../data/call-tree.js" */
/** @import { Picture } from "../graph/flame-graph.js" */

const VIEWS = ["graph", "methods", "quality"];

export class Shell {
  #search = byId("search", HTMLInputElement);
  #address;
  #showTabs;
  #minWidthPercent;
  #zoom;
  /** @type {FlameGraph | undefined} made when it is first seen */
  #graph;

  /**
   * @param {Address} address
   * @param {string} tableName
   * @param {number} minWidthPercent
   * @param {(box: Box) => void} zoom
   */
  constructor(address, tableName, minWidthPercent, zoom) {
    this.#address = address;
    this.#minWidthPercent = minWidthPercent;
    this.#zoom = zoom;
    const labels = ["Flame graph", tableName, "Quality"];
    const tabs = VIEWS.map((id, at) => ({ id, label: labels[at], title: `Key ${at + 1}` }));
    this.#showTabs = buttonGroup("views", tabs, (view) => address.go({ view }));
    byId("verdict", HTMLElement).onclick = () => address.go({ view: "quality" });
    this.#followKeys();
    byId("notice", HTMLElement).hidden = true;
  }

  /** The view that the URL names, or the first view if the name is unknown. */
  get view() {
    return VIEWS.find((view) => view === this.#address.state.view) ?? VIEWS[0];
  }

  /** The box that keys act on, while the graph is in view. */
  get pointedAt() {
    return this.view === "graph" ? this.#graph?.pointedAt : undefined;
  }

  /** @param {string} matched what the search found */
  show(matched) {
    this.#showTabs(this.view);
    for (const part of document.querySelectorAll("[data-view]")) {
      part.toggleAttribute("hidden", !part.getAttribute("data-view")?.includes(this.view));
    }
    showInField(this.#search, this.#address.state.search);
    byId("matched", HTMLOutputElement).value = matched;
  }

  /**
   * @param {Picture} picture
   * @param {string} ifEmpty
   */
  showGraph(picture, ifEmpty) {
    const isEmpty = picture.focus.total === 0;
    const message = byId("no-boxes", HTMLElement);
    message.hidden = !isEmpty;
    message.textContent = ifEmpty;
    byId("graph", HTMLElement).hidden = isEmpty;
    if (this.#graph) {
      this.#graph.show(picture);
    } else {
      this.#graph = new FlameGraph(picture, this.#minWidthPercent, this.#zoom);
    }
  }

  #followKeys() {
    const address = this.#address;
    const field = this.#search;
    field.oninput = () => address.type("search", field.value);
    bindKeys(field, {
      Enter: () => this.view === "graph" && this.#graph?.goToNextMatch(),
      Escape: () => {
        field.blur();
        address.go({ search: "" });
      },
    });
    bindKeys(document.body, {
      ...Object.fromEntries(VIEWS.map((view, at) => [at + 1, () => address.go({ view })])),
      Backspace: () => address.back(),
      Escape: () => address.go(address.state.method ? { method: "" } : { zoom: "" }),
      "/": () => {
        field.focus();
        field.select();
      },
    });
  }
}

/** @param {[colour: string, label: string][]} entries */
export function showLegend(entries) {
  byId("legend", HTMLElement).replaceChildren(
    ...entries.map(([colour, label]) => element("li", {}, swatch(colour), label)),
  );
}
