// Shorter forms of a method's name, for where room is scarce.

/** @param {string} name */
export function withoutPackage(name) {
  return name.replace(/^(?:[a-z]\w*\/)+|^(?:[a-z]\w*\.)+(?=[A-Z])/, "");
}

/** @param {string} name */
export function withoutClass(name) {
  return withoutPackage(name).replace(/^[A-Z][\w$]*(?:\.|::)/, "…");
}
