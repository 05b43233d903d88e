/** Taking the clip away: as a command, Python or a recipe, or as an exported file. */

/** @import { View } from "./types.js" */
/** @import { Address } from "./address.js" */
/** @import { Link } from "./link.js" */

import { fill, find, make, part } from "./dom.js";
import { onServer } from "./link.js";

const COPIED_FOR = 1500; // ms
const FLAG = /(?<= )(--?[a-z][a-z\d-]*)/; // which a line must not break at its hyphens

export class Takeaway {
  #address;
  #link;
  #button = find("#export", HTMLButtonElement);
  #table = find("#table", HTMLButtonElement);
  #progress = find("#exporting progress", HTMLProgressElement);
  /** @type {View | null} */
  #view = null;
  #id = 0; // of the export that is awaited

  /**
   * @param {Address} address
   * @param {Link} link
   */
  constructor(address, link) {
    this.#address = address;
    this.#link = link;
    part("#languages").onchange = () => this.#showCode();
    part("#copy").onclick = () => this.#copy();
    this.#button.onclick = () => this.#begin(false);
    this.#table.onclick = () => this.#begin(true);
    part("#cancel").onclick = () => {
      link.ask("cancel");
      this.#end("Cancelled.");
    };
    link.on("exporting", ({ id, share }) => {
      if (id === this.#id) this.#progress.value = share;
    });
    link.on("unexported", ({ id, message }) => id === this.#id && this.#end(message, "error"));
    link.on("exported", ({ id, key, name, notes }) => {
      if (id !== this.#id) return;
      make("a", { href: onServer(`download/${key}`), download: name }).click();
      const fresh = notes.filter((note) => !this.#view?.notes.includes(note));
      this.#end([`Downloaded ${name}.`, ...fresh].join("\n"));
    });
  }

  /**
   * @param {View | null} view
   * @param {boolean} isRefused
   */
  show(view, isRefused) {
    if (view !== this.#view) part("#exported").textContent = "";
    this.#view = view;
    part("#takeaway").classList.toggle("is-stale", isRefused);
    this.#button.disabled = isRefused || !view;
    this.#button.textContent = `Export ${view?.output ?? ""}`;
    this.#table.hidden = isRefused || !view?.table;
    this.#table.textContent = `Download ${view?.table}`;
    fill(part("#notes"), view?.notes ?? [], (note) => make("li", { className: "aside" }, note));
    this.#showCode();
  }

  #showCode() {
    const code = this.#view?.code[find("#languages :checked", HTMLInputElement).value] ?? "";
    fill(part("#text"), code.split(FLAG), (text, place) =>
      make("span", { className: place % 2 ? "flag" : "" }, text),
    );
  }

  async #copy() {
    const button = part("#copy");
    try {
      await navigator.clipboard.writeText(part("#text").textContent);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(part("#text"));
      button.textContent = "Selected";
    }
    setTimeout(() => button.replaceChildren("Copy"), COPIED_FOR);
  }

  /** @param {boolean} onlyData */
  #begin(onlyData) {
    this.#link.ask("export", { id: ++this.#id, state: this.#address.job, only_data: onlyData });
    this.#progress.removeAttribute("value");
    part("#exported").textContent = "";
    this.#swap(this.#button, part("#exporting"), part("#cancel"));
  }

  /** @param {string} words */
  #end(words, className = "aside") {
    this.#id++;
    Object.assign(part("#exported"), { textContent: words, className });
    this.#swap(part("#exporting"), this.#button, this.#button);
  }

  /**
   * @param {HTMLElement} going
   * @param {HTMLElement} coming
   * @param {HTMLElement} heir It takes the focus, if that was in what goes.
   */
  #swap(going, coming, heir) {
    const hadFocus = going.contains(document.activeElement);
    going.hidden = true;
    coming.hidden = false;
    if (hadFocus) heir.focus();
  }
}
