// The timeline by thread. Its selection is stored in the URL, and so filters every other view.

import { itemsOf, parseSpan, spanText, toggled } from "../common/address.js";
import { bindKeys, byId, span } from "../common/dom.js";
import { formatCount, formatEvidence, formatShare } from "../common/figures.js";
import { swatch } from "../common/kinds.js";
import { memo } from "../common/memo.js";
import { nameTest } from "../data/search.js";
import { showInField, switchGroup } from "../panels/controls.js";
import { Brush } from "./brush.js";
import { Lanes } from "./lanes.js";

/** @import { Address } from "../common/address.js" */
/** @import { Matches } from "../data/search.js" */
/** @import { Selection, Series } from "../data/series.js" */

/** @type {Record<string, string>} */
const STATE_MEANINGS = {
  running: "On a CPU, or ready for one",
  blocked: "Waiting to enter a monitor",
  parked: "In LockSupport.park",
  sleeping: "In any other wait",
};

export class Timeline {
  #search = byId("lane-search", HTMLInputElement);
  #from = byId("from", HTMLInputElement);
  #to = byId("to", HTMLInputElement);
  #address;
  #brush;
  /** @type {Series | undefined} */
  #series;
  #showIfChanged = memo(this.#showAll.bind(this));

  #lanes = memo((/** @type {Series} */ series, /** @type {string} */ query) => {
    const pick = (/** @type {string} */ thread) =>
      this.#address.go({ threads: thread && toggled(this.#address.state.threads, thread) });
    return new Lanes(series, threadsNamed(series, query), pick);
  });

  #stateSwitches = memo((/** @type {Series} */ { states }) => {
    const options = states.map((id) => ({
      id,
      label: span("", swatch(`state-${id}`), id[0].toUpperCase() + id.slice(1)),
      title: STATE_MEANINGS[id],
    }));
    return switchGroup("states", options, (state) =>
      this.#address.go({ without: toggled(this.#address.state.without, state) }),
    );
  });

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#brush = new Brush((range) => address.go({ range: range ? spanText(range) : "" }));
    const toggle = () => address.go({ timeline: this.#isOpen() ? "closed" : "open" });
    const clear = () => address.go({ range: "", axis: "", threads: "", without: "", lanes: "" });
    byId("timeline-toggle", HTMLElement).onclick = toggle;
    byId("clear", HTMLElement).onclick = clear;
    byId("magnify", HTMLElement).onclick = () => address.go({ axis: address.state.range });
    bindKeys(document.body, { t: toggle, c: clear });
    this.#from.onchange = () => this.#pickTypedRange();
    this.#to.onchange = () => this.#pickTypedRange();
    this.#search.oninput = () => address.type("lanes", this.#search.value);
    bindKeys(this.#search, { Enter: () => this.#pickFoundThreads() });
  }

  /**
   * @param {Series} series
   * @param {Selection} selection
   * @param {Matches | undefined} matches
   */
  show(series, selection, matches) {
    const { axis, lanes } = this.#address.state;
    this.#showIfChanged(series, selection, matches, axis, lanes, this.#isOpen());
  }

  /**
   * @param {Series} series
   * @param {Selection} selection stands for the range, the threads and the states in the address
   * @param {Matches | undefined} matches
   * @param {string} magnified
   * @param {string} query
   * @param {boolean} isOpen
   */
  #showAll(series, selection, matches, magnified, query, isOpen) {
    this.#series = series;
    const { range, threads, without } = this.#address.state;
    const { timed } = series.recording;
    const section = byId("timeline", HTMLElement);
    section.hidden = series.threads.length < (timed ? 1 : 2) && !selection.isPart;
    section.classList.toggle("untimed", !timed);
    this.#showBar(series, selection);
    byId("lanes", HTMLElement).hidden = !isOpen;
    if (isOpen) {
      const lanes = this.#lanes(series, query);
      showInField(this.#search, query);
      lanes.showShares(selection, itemsOf(threads));
      if (timed) {
        const axis = parseSpan(magnified) ?? { from: 0, to: series.endMillis };
        lanes.draw(axis.from, axis.to, without, matches);
        this.#brush.show(axis, parseSpan(range));
      }
    }
  }

  #isOpen() {
    return this.#address.state.timeline !== "closed";
  }

  /**
   * @param {Series} series
   * @param {Selection} selection
   */
  #showBar(series, { isPart, weight, samples }) {
    const { state } = this.#address;
    const range = parseSpan(state.range);
    const toggle = byId("timeline-toggle", HTMLElement);
    toggle.textContent = series.recording.timed ? "Timeline" : "Threads";
    toggle.ariaExpanded = String(this.#isOpen());
    this.#stateSwitches(series)(itemsOf(state.without));
    this.#from.value = range ? String(range.from / 1000) : "";
    this.#to.value = range ? String(range.to / 1000) : "";
    byId("magnify", HTMLElement).hidden = !range || state.axis === state.range;
    byId("clear", HTMLElement).hidden = !isPart && !state.axis;

    const threads = itemsOf(state.threads).length;
    const parts = [
      isPart && `${formatShare(weight, series.weight)} picked`,
      formatCount(threads || series.threads.length, "thread"),
      formatEvidence(weight, samples, series.recording.event),
    ];
    const picked = byId("picked", HTMLOutputElement);
    picked.value = parts.filter(Boolean).join(" · ");
    picked.classList.toggle("part", isPart);
  }

  #pickTypedRange() {
    const from = Math.max(1000 * (this.#from.valueAsNumber || 0), 0);
    const to = this.#to.value ? 1000 * this.#to.valueAsNumber : (this.#series?.endMillis ?? 0);
    if (!this.#from.value && !this.#to.value) {
      this.#address.go({ range: "" });
    } else if (from < to) {
      this.#address.go({ range: spanText({ from, to }) });
    }
  }

  #pickFoundThreads() {
    const found = this.#series ? threadsNamed(this.#series, this.#search.value) : [];
    this.#address.go({ threads: this.#search.value ? found.map(({ id }) => id).join(".") : "" });
  }
}

/**
 * @param {Series} series
 * @param {string} query
 */
function threadsNamed({ threads }, query) {
  const isWanted = nameTest(query);
  return isWanted ? threads.filter(({ name, tid }) => isWanted(`${name} ${tid}`)) : threads;
}
