// Starts the viewer, and wires the toolbar to the graph.

import { showBreadcrumbs } from "./breadcrumbs.js";
import { Box } from "./call-tree.js";
import { bindKeys, byId } from "./dom.js";
import { formatShare } from "./figures.js";
import { FlameGraph } from "./flame-graph.js";
import { showHeader } from "./header.js";
import { showLegend } from "./kinds.js";
import { EMPTY_STACK, readProfile } from "./profile.js";
import { findMatches } from "./search.js";

/** @import { Profile } from "./profile.js" */

async function start() {
  const message = byId("message", HTMLElement);
  const loading = readProfile(byId("profile", HTMLScriptElement).text);
  message.textContent = "Loading…";
  const profile = await loading.catch((error) => {
    message.textContent = `This browser cannot read the profile: ${error}`;
    throw error;
  });
  showHeader(profile.header);
  if (profile.total[EMPTY_STACK] > 0) {
    message.hidden = true;
    showLegend(profile.kinds);
    showGraph(profile);
  } else {
    message.textContent = "There are no samples to show.";
    for (const unused of document.querySelectorAll(".toolbar, #extent, footer")) {
      unused.remove();
    }
  }
  document.body.ariaBusy = "false";
}

/** @param {Profile} profile */
function showGraph(profile) {
  const back = byId("back", HTMLButtonElement);
  /** @type {FlameGraph} */
  const graph = new FlameGraph(profile, (focus, canGoBack) => {
    back.disabled = !canGoBack;
    showBreadcrumbs(focus, (box) => graph.zoom(box));
  });
  back.addEventListener("click", () => graph.back());
  bindKeys(document.body, { Backspace: () => graph.back(), Escape: () => graph.zoomOut() });
  wireDirection(profile, graph);
  wireSearch(profile, graph);
}

/**
 * @param {Profile} profile
 * @param {FlameGraph} graph
 */
function wireDirection(profile, graph) {
  const topDown = byId("top-down", HTMLButtonElement);
  const bottomUp = byId("bottom-up", HTMLButtonElement);
  /** @param {boolean} reverse */
  const show = (reverse) => {
    topDown.ariaPressed = String(!reverse);
    bottomUp.ariaPressed = String(reverse);
    graph.show(Box.root(profile, reverse));
  };
  topDown.addEventListener("click", () => show(false));
  bottomUp.addEventListener("click", () => show(true));
  const flip = () => show(topDown.ariaPressed === "true");
  bindKeys(document.body, { r: flip, R: flip });
  show(profile.settings.reverse);
}

/**
 * @param {Profile} profile
 * @param {FlameGraph} graph
 */
function wireSearch(profile, graph) {
  const field = byId("search", HTMLInputElement);
  const search = () => {
    const matches = field.value ? findMatches(profile, field.value) : undefined;
    const share = matches && formatShare(matches.samples, profile.total[EMPTY_STACK]);
    byId("matched", HTMLOutputElement).value = share ? `${share} matched` : "";
    graph.highlight(matches);
  };
  field.addEventListener("input", search);
  bindKeys(field, {
    Enter: () => graph.goToNextMatch(),
    Escape: () => {
      field.value = "";
      field.blur();
      search();
    },
  });
  bindKeys(document.body, {
    "/": () => {
      field.focus();
      field.select();
    },
  });
}

start();
