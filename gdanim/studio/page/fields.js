/** One field for each kind of control. A field that is left empty takes its default, shown in grey. */

/** @import { Control, Reading } from "./types.js" */

import { fill, fillTrack, make } from "./dom.js";

/**
 * @typedef {(values: string[], merges?: boolean) => void} Setter
 * @typedef {{ parts: HTMLElement[], show: (values: string[], reading: Reading) => void }} Field
 */

/** @param {Reading} reading */
const usual = (reading) => (reading.varies ? "varies" : reading.value);

/**
 * What the user is in the middle of typing is left alone.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {() => void} commit
 * @returns {(value: string) => void}
 */
export function typedInto(box, commit) {
  let isTyping = false;
  box.oninput = () => {
    isTyping = true;
  };
  box.onblur = () => {
    isTyping = false;
  };
  box.onchange = () => {
    isTyping = false;
    commit();
  };
  return (value) => {
    if (!isTyping && box.value !== value) box.value = value;
  };
}

/** @type {(control: Control, id: string, set: Setter) => Field} */
function text(control, id, set) {
  const box = make("input", { type: "text", id, autocomplete: "off", spellcheck: false });
  const write = typedInto(box, () => set(box.value.trim() ? [box.value.trim()] : []));
  return {
    parts: [box],
    show(values, reading) {
      write(values.at(-1) ?? "");
      box.placeholder = usual(reading) || (control.kind === "slider" ? "none" : control.example);
    },
  };
}

/** @type {(control: Control, id: string, set: Setter) => Field} */
function lines(control, id, set) {
  const box = make("textarea", { id, rows: 2, spellcheck: false });
  const write = typedInto(box, () => set(box.value.split("\n").filter((line) => line.trim())));
  return {
    parts: [box],
    show(values, reading) {
      write(values.join("\n"));
      box.placeholder = reading.value || `${control.example}, one to a line`;
    },
  };
}

/** @type {(control: Control, id: string, set: Setter) => Field} */
function menu(control, id, set) {
  const select = make("select", { id, onchange: () => set(select.value ? [select.value] : []) });
  return {
    parts: [select],
    show(values, reading) {
      const choices = new Map(control.choices);
      const chosen = values.at(-1) ?? "";
      if (chosen && !choices.has(chosen)) choices.set(chosen, chosen);
      const unset = chosen ? "default" : (choices.get(reading.value) ?? (usual(reading) || "default"));
      if (!chosen) choices.delete(reading.value);
      fill(select, [["", unset], ...choices], ([value, label]) => new Option(label, value));
      select.value = chosen;
    },
  };
}

/** @type {(control: Control, id: string, set: Setter) => Field} */
function toggle(_, id, set) {
  let isSet = false; // if so, turning it back clears it, which keeps the command short
  const box = make("input", {
    type: "checkbox",
    id,
    onchange: () => set(isSet ? [] : [String(box.checked)]),
  });
  return {
    parts: [box],
    show(values, reading) {
      isSet = values.length > 0;
      box.checked = (values.at(-1) ?? reading.value) === "true";
    },
  };
}

/** @type {(control: Control, id: string, set: Setter) => Field} */
function chips(control, id, set) {
  const group = make("fieldset", { id, ariaLabel: control.label });
  /** @type {string[]} */
  let chosen = [];
  /** @param {string} name */
  const flip = (name) => {
    const next = chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name];
    set(next.length ? [next.join(",")] : []);
  };
  return {
    parts: [group],
    show(values, reading) {
      chosen = (values.at(-1) ?? reading.value).split(",");
      fill(group, reading.choices ?? [], (name) =>
        make("button", { type: "button", className: "chip", onclick: () => flip(name) }, name),
      );
      for (const chip of group.children) chip.ariaPressed = String(chosen.includes(chip.textContent));
    },
  };
}

/** @type {(control: Control, id: string, set: Setter) => Field} */
function slider(control, id, set) {
  const box = text(control, id, set);
  const range = make("input", { type: "range", id: `${id}-slider`, min: "0", ariaLabel: control.label });
  const limit = make("p", { className: "limit" });
  const track = make("div", { className: "track" }, range, limit);
  /** @type {string[]} */
  let stops = [];
  let isHeld = false;
  range.onpointerdown = () => {
    isHeld = true;
  };
  range.onpointerup = range.onpointercancel = () => {
    isHeld = false;
  };
  range.oninput = () => set(stops.slice(range.valueAsNumber, range.valueAsNumber + 1), true);
  return {
    parts: [...box.parts, track],
    show(values, reading) {
      box.show(values, reading);
      const value = values.at(-1);
      if (!isHeld) {
        stops = reading.stops ?? [];
        range.max = String(stops.length - 1);
        range.value = String(value && stops.includes(value) ? stops.indexOf(value) : reading.place);
        limit.hidden = !reading.limit;
        limit.textContent = reading.limit?.label ?? "";
        track.style.setProperty("--limit", reading.limit ? String(reading.limit.share) : null);
      }
      range.ariaValueText = value ?? usual(reading);
      range.classList.toggle("varies", reading.varies && !value);
      fillTrack(range);
    },
  };
}

export const FIELDS = { text, lines, menu, switch: toggle, chips, slider };
