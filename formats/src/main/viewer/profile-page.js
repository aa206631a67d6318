// The page of one profile. It renders each view from the state in the URL.

import { Address } from "./common/address.js";
import { bindKeys, byId } from "./common/dom.js";
import { formatShare } from "./common/figures.js";
import { legendOfKinds } from "./common/kinds.js";
import { memo } from "./common/memo.js";
import { analyser } from "./data/analysis.js";
import { readSeries } from "./data/series.js";
import { measure, readMethods } from "./data/stacks.js";
import { kindLook } from "./graph/kind-look.js";
import { Details } from "./panels/details.js";
import { durationOf, showHeading, showVerdict, startOf } from "./panels/header.js";
import { showMethodTable } from "./panels/method-table.js";
import { profileControls } from "./panels/profile-controls.js";
import { qualityReport } from "./panels/quality.js";
import { Shell, showLegend } from "./panels/shell.js";
import { followTableKeys, markRow } from "./panels/table.js";
import { Timeline } from "./timeline/timeline.js";

/** @import { Analysis } from "./data/analysis.js" */
/** @import { Box } from "./data/call-tree.js" */
/** @import { ProfileData } from "./data/page-data.js" */
/** @import { Selection, Series } from "./data/series.js" */

/** @param {ProfileData} data */
export async function openProfile(data) {
  const methods = readMethods(data.methods);
  const allSeries = await Promise.all(data.series.map((one) => readSeries(one, data, methods)));
  const { recording } = allSeries[0];
  const { program, pid, runtime } = recording;
  const process = pid > 0 ? `pid ${pid}` : "";
  showHeading(data.title, [program, process, runtime, durationOf(recording), startOf(recording)]);
  new ProfilePage(data, allSeries).render();
}

class ProfilePage {
  #data;
  #analyse;
  #address;
  #shell;
  #timeline;
  #showControls;
  #showDetails;
  #showTable = memo(showMethodTable);

  /**
   * @param {ProfileData} data
   * @param {Series[]} allSeries
   */
  constructor(data, allSeries) {
    const firstShown = allSeries.find((series) => series.weight > 0);
    const defaults = {
      view: firstShown ? "graph" : "quality",
      event: (firstShown ?? allSeries[0]).recording.event.name,
      direction: data.reverse ? "bottom-up" : "top-down",
    };
    const address = new Address(defaults, () => this.render());
    const details = new Details(address, data);
    this.#data = data;
    this.#analyse = analyser(allSeries);
    this.#address = address;
    this.#shell = new Shell(address, "Methods", data.minWidthPercent, (box) => this.#zoom(box));
    this.#timeline = new Timeline(address);
    this.#showControls = profileControls(address, allSeries);
    this.#showDetails = memo(details.show.bind(details));
    followTableKeys(byId("methods", HTMLElement));
    const inspect = () => this.#inspect(this.#shell.pointedAt);
    bindKeys(document.body, { d: inspect });
  }

  render() {
    const analysis = this.#analyse(this.#address.state);
    const { series, selection, matches, matchedWeight } = analysis;
    const share = matchedWeight !== undefined && formatShare(matchedWeight, selection.weight);
    this.#shell.show(share ? `${share} matched` : "");
    this.#showControls(series);
    showVerdict([series.recording], this.#data.sourceNotes);
    showLegend(legendOfKinds(series.kinds, this.#address.state.hide));
    this.#timeline.show(series, selection, matches);
    this.#renderDetails(analysis);
    if (this.#shell.view === "graph") {
      this.#renderGraph(analysis);
    } else if (this.#shell.view === "methods") {
      this.#renderTable(analysis);
    } else {
      const picked = selection.isPart ? markedSamples(series, selection) : undefined;
      const report = qualityReport(series.recording, this.#data.sourceNotes, picked);
      byId("quality", HTMLElement).replaceChildren(...report);
    }
  }

  /** @param {Analysis} analysis */
  #renderGraph({ series, selection, matches, graph }) {
    const { root, widths, samples } = graph();
    const focus = root.find(this.#address.state.zoom);
    const inspect = byId("inspect", HTMLButtonElement);
    inspect.hidden = !focus.parent;
    inspect.onclick = () => this.#inspect(focus);
    this.#shell.showGraph(
      { focus, matches, look: kindLook(series.recording.event, widths, samples) },
      selection.isPart ? "There are no samples in the selection." : "There are no samples to show.",
    );
  }

  /** @param {Analysis} analysis */
  #renderTable({ series, selection, matches, ranking }) {
    const { sort, method } = this.#address.state;
    const { event } = series.recording;
    this.#showTable(this.#address, ranking(), selection.weight, event, matches, sort);
    markRow(byId("methods", HTMLElement), method);
  }

  /** @param {Analysis} analysis */
  #renderDetails({ series, stacks, weights, ranking }) {
    const wanted = this.#shell.view === "quality" ? "" : this.#address.state.method;
    const method = wanted && stacks.methods.find(({ key }) => key === wanted);
    byId("details", HTMLElement).hidden = !method;
    if (method) {
      this.#showDetails(method, ranking().get(method), stacks, weights(), series.recording.event);
    }
  }

  /**
   * Zooms to a box. If the details panel is open, it switches to that box's method.
   *
   * @param {Box} box
   */
  #zoom(box) {
    const { method } = this.#address.state;
    const followed = method && box.parent ? box.method.key : method;
    this.#address.go({ zoom: box.address, method: followed });
  }

  /** @param {Box | undefined} box */
  #inspect(box) {
    if (box?.parent) {
      this.#address.go({ method: box.method.key });
    }
  }
}

/**
 * @param {Series} series
 * @param {Selection} selection
 */
function markedSamples({ stacks }, { samples, samplesByStack }) {
  const { total } = measure(stacks, samplesByStack);
  /** @type {Map<string, number>} */
  const byMarker = new Map();
  for (let stack = 1; stack < total.length; stack++) {
    const { kind, method } = stacks.frames[stacks.frameOf[stack]];
    if (kind === "marker") {
      byMarker.set(method.name, (byMarker.get(method.name) ?? 0) + total[stack]);
    }
  }
  return { samples, withMarker: (/** @type {string} */ name) => byMarker.get(name) ?? 0 };
}
