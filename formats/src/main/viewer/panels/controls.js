// Groups of buttons and check boxes. Each is built once, and returns a function to update it.

import { byId, element } from "../common/dom.js";

/** @import { Content } from "../common/dom.js" */

/** @typedef {{id: string, label: Content, title?: string}} Option */

/**
 * Buttons of which one is pressed.
 *
 * @param {string} groupId
 * @param {Option[]} options
 * @param {(id: string) => void} pick
 * @returns {(pressed: string) => void}
 */
export function buttonGroup(groupId, options, pick) {
  const buttons = options.map(({ id, label, title = "" }) =>
    element("button", { value: id, title, onclick: () => pick(id) }, label),
  );
  byId(groupId, HTMLElement).replaceChildren(...buttons);
  return (pressed) => {
    for (const button of buttons) {
      button.ariaPressed = String(button.value === pressed);
    }
  };
}

/**
 * Check boxes that are on unless they are listed.
 *
 * @param {string} groupId
 * @param {Option[]} options
 * @param {(id: string) => void} toggle
 * @returns {(off: string[]) => void}
 */
export function switchGroup(groupId, options, toggle) {
  const boxes = options.map(({ id }) =>
    element("input", { type: "checkbox", value: id, onchange: () => toggle(id) }),
  );
  byId(groupId, HTMLElement).replaceChildren(
    ...options.map(({ label, title = "" }, at) => element("label", { title }, boxes[at], label)),
  );
  return (off) => {
    for (const box of boxes) {
      box.checked = !off.includes(box.value);
    }
  };
}

/**
 * Leaves the caret where it is if the field already has the text.
 *
 * @param {HTMLInputElement} field
 * @param {string} text
 */
export function showInField(field, text) {
  if (field.value !== text) {
    field.value = text;
  }
}
