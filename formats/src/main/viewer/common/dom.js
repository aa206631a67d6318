// Finds and makes elements. Text only ever becomes text nodes, never markup.

/** @typedef {Node | string} Content */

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
 * @param {Partial<HTMLElement & {type: string, value: string}>} properties
 * @param {Content[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {Content[]} children
 */
export function span(className, ...children) {
  return element("span", { className }, ...children);
}

/**
 * A list of labels and values, without those that are empty.
 *
 * @param {[label: string, value: Content][]} facts
 */
export function factList(facts) {
  const known = facts.filter(([, value]) => value);
  return element(
    "dl",
    { className: "facts" },
    ...known.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]),
  );
}

/**
 * Has the style sheets fill a share of an element's background.
 *
 * @template {HTMLElement} T
 * @param {T} target
 * @param {number} share
 */
export function withMeter(target, share) {
  target.classList.add("meter");
  target.style.setProperty("--share", `${100 * share}%`);
  return target;
}

/**
 * Binds actions to key names. Ignores keys with Ctrl, Meta or Alt, and keys typed into a field.
 *
 * @param {HTMLElement} target
 * @param {Record<string, () => void>} actions
 * @param {(event: KeyboardEvent) => boolean} [applies]
 */
export function bindKeys(target, actions, applies = () => true) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const taken = event.defaultPrevented || (event.target !== target && isField(event.target));
    if (action && !taken && !event.ctrlKey && !event.metaKey && !event.altKey && applies(event)) {
      event.preventDefault();
      action();
    }
  });
}

/** @param {EventTarget | null} target */
export function isField(target) {
  return target instanceof Element && target.matches("input:not([type=checkbox]), select");
}
