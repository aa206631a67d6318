// The viewer's state, kept in the URL fragment so that links, reloading, back and forward work.

/**
 * Every value is a string that a user may have edited, so code that reads it must accept anything.
 */
const FIRST_STATE = {
  view: "graph",
  event: "",
  direction: "top-down",
  /** A box's `address`. */
  zoom: "",
  fold: "",
  /** Lists the `FRAME_SWITCHES` that are off. */
  hide: "",
  search: "",
  /** The key of the method whose details are open. */
  method: "",
  /** A column's id, after a minus sign if the order is reversed. */
  sort: "",
  /** The span of time that is picked. */
  range: "",
  /** The span of time that the timeline shows. */
  axis: "",
  /** Lists the numbers of the threads that are picked. */
  threads: "",
  /** Lists the thread states that are left out. */
  without: "",
  /** Filters the timeline's lanes by a substring of the thread name. */
  lanes: "",
  timeline: "open",
  /** Which profile gives a comparison's boxes their widths. */
  width: "both",
};

/** @typedef {typeof FIRST_STATE} State */
/** @typedef {{from: number, to: number}} Span in milliseconds; `to` is exclusive */

export class Address {
  #defaults;
  #render;
  /** @type {keyof State | undefined} the text field that made the latest history entry */
  #typed;

  /**
   * @param {Partial<State>} defaults
   * @param {(state: State) => void} render
   */
  constructor(defaults, render) {
    this.#defaults = { ...FIRST_STATE, ...defaults };
    this.#render = render;
    this.state = this.#read();
    addEventListener("popstate", () => {
      this.#typed = undefined;
      this.state = this.#read();
      render(this.state);
    });
  }

  /**
   * Changes the state and adds a history entry, so that the browser's Back undoes the change.
   *
   * @param {Partial<State>} changes
   */
  go(changes) {
    this.#change(changes, undefined);
  }

  /**
   * Like `go`, but consecutive edits of the same field share one history entry.
   *
   * @param {keyof State} part
   * @param {string} text
   */
  type(part, text) {
    this.#change({ [part]: text }, part);
  }

  /** Goes back one history entry, unless that would leave the page. */
  back() {
    if (history.state === "step") {
      history.back();
    }
  }

  /**
   * @param {Partial<State>} changes
   * @param {keyof State | undefined} typed
   */
  #change(changes, typed) {
    const before = this.#fragment();
    this.state = { ...this.state, ...changes };
    if (this.#fragment() !== before) {
      const sameStep = typed !== undefined && typed === this.#typed;
      history[sameStep ? "replaceState" : "pushState"]("step", "", this.#fragment());
      this.#typed = typed;
      this.#render(this.state);
    }
  }

  #parts() {
    return /** @type {(keyof State)[]} */ (Object.keys(this.#defaults));
  }

  #read() {
    const given = new URLSearchParams(location.hash.slice(1));
    const state = { ...this.#defaults };
    for (const part of this.#parts()) {
      state[part] = given.get(part) ?? state[part];
    }
    return state;
  }

  #fragment() {
    const changed = this.#parts().filter((part) => this.state[part] !== this.#defaults[part]);
    return `#${new URLSearchParams(changed.map((part) => [part, this.state[part]]))}`;
  }
}

/** @param {string} list */
export function itemsOf(list) {
  return list ? list.split(".") : [];
}

/**
 * @param {string} list
 * @param {string} item
 */
export function toggled(list, item) {
  const items = itemsOf(list);
  return (items.includes(item) ? items.filter((one) => one !== item) : [...items, item]).join(".");
}

/**
 * @param {string} text
 * @returns {Span | undefined}
 */
export function parseSpan(text) {
  const [, from, to] = (/^(\d{1,15})-(\d{1,15})$/.exec(text) ?? []).map(Number);
  return from < to ? { from, to } : undefined;
}

/** @param {Span} span */
export function spanText({ from, to }) {
  return `${Math.round(from)}-${Math.round(to)}`;
}
