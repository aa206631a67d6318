// The path from the root to the zoomed box.

import { byId, element } from "./dom.js";
import { withoutPackage } from "./names.js";

/** @import { Box } from "./call-tree.js" */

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
    const button = element("button", withoutPackage(box.method.name));
    button.title = box.method.name;
    button.ariaCurrent = box === focus ? "location" : null;
    button.addEventListener("click", () => zoom(box));
    return button;
  };
  const path = focus.path();
  const rest = path.slice(1).slice(-LAST_CRUMBS);
  const gap = path.length - 1 > rest.length ? ["…"] : [];
  const steps = [...gap, ...rest.map(crumb)].flatMap((step) => [element("span", "›"), step]);
  byId("breadcrumbs", HTMLElement).replaceChildren(crumb(path[0]), ...steps);
}
