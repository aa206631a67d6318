// Shorter forms of a method's name, for where room is scarce.

import { span } from "./dom.js";

const METHODS_IN_LABEL = 6;

/** @param {string} name */
export function withoutPackage(name) {
  return name.replace(/^(?:[a-z]\w*\/)+|^(?:[a-z]\w*\.)+(?=[A-Z])/, "");
}

/** @param {string} name */
export function withoutClass(name) {
  return withoutPackage(name).replace(/^[A-Z][\w$]*(?:\.|::)/, "…");
}

/**
 * Lists the methods that an [inlined code] box or row may be; empty for any other method.
 *
 * @param {{inlined?: string[]}} method
 * @param {number} limit how many methods to name
 */
export function inlinedMethods({ inlined = [] }, limit) {
  const listed = inlined.slice(0, limit).map(withoutPackage).join(", ");
  const more = inlined.length > limit ? ` or ${inlined.length - limit} more` : "";
  return inlined.length > 0 ? `its own code, or ${listed}${more}` : "";
}

/**
 * The class and method first, and then the package or library, which is the first to be cut off.
 *
 * @param {{name: string, library?: string, inlined?: string[]}} method
 */
export function methodLabel(method) {
  const { name, library = "" } = method;
  const short = withoutPackage(name);
  const home = short === name ? library : name.slice(0, -short.length - 1);
  const remark = inlinedMethods(method, METHODS_IN_LABEL) || (home === name ? "" : home);
  const label = span("name", short, " ", span("muted", remark));
  label.title = name;
  return label;
}
