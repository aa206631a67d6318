// The controls that choose a profile's event and the shape of its stacks.

import { itemsOf, toggled } from "../common/address.js";
import { bindKeys, byId } from "../common/dom.js";
import { FRAME_SWITCHES } from "../common/kinds.js";
import { memo } from "../common/memo.js";
import { buttonGroup, switchGroup } from "./controls.js";

/** @import { Address } from "../common/address.js" */
/** @import { Series } from "../data/series.js" */

const DIRECTIONS = [
  { id: "top-down", label: "Top-down", title: "Callers above their callees (R)" },
  { id: "bottom-up", label: "Bottom-up", title: "Running methods above their callers (R)" },
];

/**
 * @param {Address} address
 * @param {Series[]} allSeries
 * @returns {(series: Series) => void} updates the controls from the URL's state, given the series
 *   that this state selects
 */
export function profileControls(address, allSeries) {
  const events = allSeries.map(({ recording }) => recording.event.name);
  // Changing the event or the direction builds another tree, so the zoom is reset.
  /** @param {"event" | "direction"} part */
  const picker = (part) => (/** @type {string} */ value) =>
    value !== address.state[part] && address.go({ [part]: value, zoom: "" });
  const eventOptions = events.map((id) => ({ id, label: id, title: "The event to show (E)" }));
  const showEvent = buttonGroup("events", eventOptions, picker("event"));
  byId("events", HTMLElement).hidden = events.length < 2;
  const showDirection = buttonGroup("direction", DIRECTIONS, picker("direction"));
  const fold = byId("fold", HTMLSelectElement);
  const folds = [...fold.options].map(({ value }) => value);
  fold.onchange = () => address.go({ fold: fold.value });

  const frameSwitches = memo((/** @type {Series} */ series) =>
    switchGroup(
      "frames",
      FRAME_SWITCHES.filter(({ kinds }) => kinds.some((kind) => series.kinds.includes(kind))),
      (id) => address.go({ hide: toggled(address.state.hide, id) }),
    ),
  );

  /** @type {(choices: string[], current: string) => string} */
  const after = (choices, current) => choices[(choices.indexOf(current) + 1) % choices.length];
  const isReversed = () => address.state.direction === "bottom-up";
  bindKeys(document.body, {
    e: () => picker("event")(after(events, address.state.event)),
    r: () => picker("direction")(isReversed() ? "top-down" : "bottom-up"),
    f: () => address.go({ fold: after(folds, fold.value) }),
  });

  return (series) => {
    showEvent(series.recording.event.name);
    showDirection(isReversed() ? "bottom-up" : "top-down");
    fold.selectedIndex = Math.max(folds.indexOf(address.state.fold), 0);
    frameSwitches(series)(itemsOf(address.state.hide));
  };
}
