// Finds and makes elements. Text only ever becomes text nodes, never markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`The page has no ${type.name} #${id}`);
  }
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Runs actions by the name of a key, but leaves the browser its shortcuts and fields their text.
 *
 * @param {HTMLElement} target
 * @param {Record<string, () => void>} actions
 */
export function bindKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    const typedElsewhere = event.target instanceof HTMLInputElement && event.target !== target;
    if (action && !typedElsewhere && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  });
}
