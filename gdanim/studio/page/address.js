/** The state, which lives in the address. So Undo is Back, and a reload loses nothing. */

/** @import { How, State } from "./types.js" */

export const SOURCES = ["lesson", "data", "file", "landscape"];
/** These are the page's own, and no part of the job. */
const OF_THE_PAGE = ["present", "star"];
/** These outlast a change of data. */
const OF_THE_LOOK = [
  ...OF_THE_PAGE,
  "theme",
  "language",
  "symbols",
  "words",
  "text_scale",
  "format",
  "preset",
];
const WRITE_DELAY = 200; // ms; browsers refuse an address that is rewritten too often

/** @returns {State} */
function read() {
  const pairs = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries([...pairs.keys()].map((name) => [name, pairs.getAll(name)]));
}

/**
 * @param {State} state
 * @param {(name: string) => boolean} wanted
 * @returns {State}
 */
const only = (state, wanted) =>
  Object.fromEntries(Object.entries(state).filter(([name, values]) => wanted(name) && values.length));

export class Address {
  state = read();
  /** @type {(how: How) => void} */
  onchange = () => {};
  /** @type {string | undefined} */
  #gesture;
  #timer = 0;

  constructor() {
    const isFirstVisit = history.state === null;
    if (isFirstVisit && !this.state.theme && matchMedia("(prefers-color-scheme: dark)").matches) {
      this.state.theme = ["dark"];
      this.#write();
    }
    addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      this.#timer = 0;
      this.#gesture = undefined;
      this.state = read();
      this.onchange({});
    });
    for (const event of ["pointerdown", "focusout", "beforeunload"])
      addEventListener(event, () => this.#endGesture(), true);
  }

  /** What the server is told. */
  get job() {
    return only(this.state, (name) => !OF_THE_PAGE.includes(name));
  }

  get canUndo() {
    return history.state > 0;
  }

  /** @param {string} name */
  one(name) {
    return this.state[name]?.at(-1);
  }

  /**
   * An empty list clears its name. Edited points take with them the axes that they fixed.
   * @param {State} changes
   * @param {How} how
   */
  change(changes, how = {}) {
    /** @type {State} */
    const freed = this.state.point && changes.point?.length === 0 ? { xlim: [], ylim: [] } : {};
    this.#go({ ...this.state, ...freed, ...changes }, how);
  }

  /**
   * Starts afresh, but for the look.
   * @param {State} source
   */
  open(source) {
    const look = only(this.state, (name) => OF_THE_LOOK.includes(name));
    this.#go({ ...source, ...look }, { control: "source", place: { share: 0 } });
  }

  reset() {
    this.open(only(this.state, (name) => SOURCES.includes(name)));
  }

  undo() {
    this.#endGesture();
    if (this.canUndo) history.back();
  }

  /**
   * @param {State} state
   * @param {How} how
   */
  #go(state, how) {
    const next = only(state, () => true);
    if (JSON.stringify(next) === JSON.stringify(this.state)) {
      if (how.control === "source") this.onchange(how); // a file that was lost may be back
      return;
    }
    const continues = how.merges && how.control === this.#gesture;
    if (!continues) this.#endGesture();
    this.state = next;
    if (continues) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#write(), WRITE_DELAY);
    } else {
      history.pushState((history.state ?? 0) + 1, "", this.#hash());
    }
    this.#gesture = how.merges ? how.control : undefined;
    this.onchange(how);
  }

  #endGesture() {
    if (this.#timer) this.#write();
    this.#gesture = undefined;
  }

  #write() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    history.replaceState(history.state, "", this.#hash());
  }

  #hash() {
    const pairs = Object.entries(this.state).flatMap(([name, values]) => values.map((each) => [name, each]));
    return `#${new URLSearchParams(pairs)}`;
  }
}
