// The path from the root to the zoomed box.

import { byId, element, span } from "../common/dom.js";
import { withoutPackage } from "../common/names.js";

/** @import { Box } from "../data/call-tree.js" */

const LAST_CRUMBS = 3;

/**
 * A long path keeps its root and its end. The graph shows the rest.
 *
 * @param {Box} focus
 * @param {(box: Box) => void} zoom
 */
export function showBreadcrumbs(focus, zoom) {
  /** @param {Box} box */
  const crumb = (box) => {
    const { name } = box.method;
    const ariaCurrent = box === focus ? "location" : null;
    const onclick = () => zoom(box);
    return element("button", { title: name, ariaCurrent, onclick }, withoutPackage(name));
  };
  const path = focus.path();
  const rest = path.slice(1).slice(-LAST_CRUMBS);
  const gap = path.length - 1 > rest.length ? ["…"] : [];
  const steps = [...gap, ...rest.map(crumb)].flatMap((step) => [span("", "›"), step]);
  byId("breadcrumbs", HTMLElement).replaceChildren(crumb(path[0]), ...steps);
}
