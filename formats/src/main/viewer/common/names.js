// Shorter forms of a method's name, for where room is scarce.

import { span } from "./dom.js";

/** @param {string} name */
export function withoutPackage(name) {
  return name.replace(/^(?:[a-z]\w*\/)+|^(?:[a-z]\w*\.)+(?=[A-Z])/, "");
}

/** @param {string} name */
export function withoutClass(name) {
  return withoutPackage(name).replace(/^[A-Z][\w$]*(?:\.|::)/, "…");
}

/**
 * The class and method first, and then the package or library, which is the first to be cut off.
 *
 * @param {{name: string, library?: string}} method
 */
export function methodLabel({ name, library = "" }) {
  const short = withoutPackage(name);
  const home = short === name ? library : name.slice(0, -short.length - 1);
  const label = span("name", short, " ", span("muted", home === name ? "" : home));
  label.title = name;
  return label;
}
