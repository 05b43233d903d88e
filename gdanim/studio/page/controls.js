/** The settings, in their sections, and the starred sliders that stay when presenting. */

/** @import { Control, Reading } from "./types.js" */
/** @import { Address } from "./address.js" */

import { make, part } from "./dom.js";
import { FIELDS } from "./fields.js";

const USUAL_STARS = ["lr"];
const NO_STARS = "none";

/** @param {Address} address */
const starsIn = (address) => address.state.star ?? USUAL_STARS;

/**
 * @param {Control} control
 * @param {Address} address
 */
function starFor(control, address) {
  const ariaLabel = `Show ${control.label} when presenting`;
  const star = make("button", { type: "button", className: "icon star", ariaLabel, title: ariaLabel });
  star.onclick = () => {
    const stars = new Set(starsIn(address));
    if (!stars.delete(control.name)) stars.add(control.name);
    stars.delete(NO_STARS);
    address.change({ star: stars.size ? [...stars] : [NO_STARS] });
  };
  return star;
}

/**
 * @param {Control} control
 * @param {string} id
 * @param {Address} address
 */
function rowFor(control, id, address) {
  const { name, kind } = control;
  const field = FIELDS[kind](control, id, (values, merges = false) => {
    const cleared = Object.fromEntries(control.clears.map((other) => [other, []]));
    address.change({ ...cleared, [name]: values }, { control: name, merges });
  });
  const star = kind === "slider" ? starFor(control, address) : null;
  const error = make("p", { className: "error", role: "alert", id: `${id}-error` });
  const label = make("label", { htmlFor: id }, control.label);
  const element = make("div", { className: `control ${kind}`, title: control.help, hidden: true }, label);
  element.append(...(star ? [star] : []), ...field.parts, error);
  field.parts[0]?.setAttribute("aria-description", control.help);
  return { control, element, field, star, error };
}

export class Controls {
  #address;
  #rows;
  #starred;

  /**
   * @param {Control[]} controls
   * @param {Address} address
   */
  constructor(controls, address) {
    this.#address = address;
    this.#rows = controls.map((control) => rowFor(control, `set-${control.name}`, address));
    for (const { control, element } of this.#rows) {
      part(`#section-${control.section} > ${control.is_common ? ".common" : "details"}`).append(element);
    }
    const sliders = controls.filter((control) => control.kind === "slider");
    this.#starred = sliders.map((control) => rowFor(control, `starred-${control.name}`, address));
    part("#starred").append(...this.#starred.map((row) => row.element));
  }

  /**
   * @param {Record<string, Reading>} readings Those of the controls that apply.
   * @param {boolean} isRefused If so, whatever is set stays in sight, since it may be the cause.
   */
  show(readings, isRefused) {
    const { state } = this.#address;
    const stars = starsIn(this.#address);
    for (const row of [...this.#rows, ...this.#starred]) {
      const { name, section } = row.control;
      const mayCure = isRefused && (name in state || (section === "data" && "file" in state));
      const reading =
        readings[name] ?? (mayCure || (isRefused && name === "init") ? { value: "", varies: false } : null);
      row.element.hidden = !reading || (this.#starred.includes(row) && !stars.includes(name));
      row.element.classList.toggle("is-set", name in state);
      if (reading && !row.element.hidden) row.field.show(state[name] ?? [], reading);
      if (row.star) {
        row.star.ariaPressed = String(stars.includes(name));
        row.star.textContent = stars.includes(name) ? "★" : "☆";
      }
    }
    for (const fold of document.querySelectorAll("details")) {
      fold.hidden = !fold.querySelector(".control:not([hidden])");
    }
    for (const name of ["descent", "model", "picture"]) {
      part(`#section-${name}`).hidden = !document.querySelector(`#section-${name} .control:not([hidden])`);
    }
  }

  /**
   * @param {string} name
   * @param {string} message
   * @returns {boolean} Whether there is such a control.
   */
  blame(name, message) {
    const rows = [...this.#rows, ...this.#starred].filter((row) => row.control.name === name);
    const shown = rows.filter((row) => !row.element.hidden);
    for (const { element, error } of shown) {
      error.textContent = message;
      element.closest("details")?.setAttribute("open", "");
      element.scrollIntoView({ block: "nearest" });
    }
    return shown.some((row) => row.element.checkVisibility());
  }
}
