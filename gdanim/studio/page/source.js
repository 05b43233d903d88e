/** What is shown: a lesson, a bundled set, a landscape, a formula, a file or pasted cells. */

/** @import { Catalogue, View } from "./types.js" */
/** @import { Address } from "./address.js" */

import { SOURCES } from "./address.js";
import { fill, find, make, part, takesText } from "./dom.js";
import { typedInto } from "./fields.js";
import { onServer } from "./link.js";

const FIRST_FORMULA = { landscape: ["x^2 + 3*y^2 + 2*sin(2*x)"] };
const FORMULA = "formula";
const PASTED = "pasted.txt";
const HAS_A_START = /(^| )init=/;

/** A file's key starts with a mark of its content. @param {string} key */
const nameIn = (key) => key.replace(/^\w+:/, "");

export class Source {
  #address;
  #catalogue;
  #menu = find("#source", HTMLSelectElement);
  #formula = find("#formula", HTMLInputElement);
  #writeFormula = typedInto(this.#formula, () => this.#useFormula());
  /** The keys of this tab's files, so that it can go back to one. @type {Set<string>} */
  #files = new Set();

  /**
   * @param {Catalogue} catalogue
   * @param {Address} address
   */
  constructor(catalogue, address) {
    this.#address = address;
    this.#catalogue = catalogue;
    this.#menu.onchange = () => {
      const [kind = "", ...name] = this.#menu.value.split("=");
      address.open(kind === FORMULA ? FIRST_FORMULA : { [kind]: [name.join("=")] });
    };
    this.#takeFiles();
    this.#takeCells();
  }

  /** @param {View | null} view */
  show(view) {
    const { sources, usual_data } = this.#catalogue;
    const kind = SOURCES.find((each) => each in this.#address.state) ?? "data";
    const name = this.#address.one(kind) ?? usual_data;
    if (kind === "file") this.#files.add(name);
    /** @type {(kind: string, names: string[]) => string[][]} */
    const entries = (kind, names) => names.map((each) => [nameIn(each), `${kind}=${each}`]);
    const groups = Object.entries({
      "Your files": entries("file", [...this.#files]),
      "Data sets": entries("data", Object.keys(sources.data)),
      Landscapes: [...entries("landscape", Object.keys(sources.landscape)), ["your own formula", FORMULA]],
      Lessons: entries("lesson", Object.keys(sources.lesson)),
    }).filter(([, options]) => options.length);
    fill(this.#menu, groups, ([label, options]) =>
      make("optgroup", { label }, ...options.map(([text, value]) => new Option(text, value))),
    );
    const isLandscape = kind === "landscape";
    this.#menu.value = isLandscape && !(name in sources.landscape) ? FORMULA : `${kind}=${name}`;
    part("#formula-row").hidden = !isLandscape;
    this.#writeFormula(isLandscape ? (sources.landscape[name] ?? name) : "");
    const about = part("#about");
    about.textContent = about.title = (kind === "data" ? sources.data[name] : view?.about) ?? "";
  }

  #useFormula() {
    const formula = this.#formula.value.trim();
    // An old start may have other variables, or lie where the new formula is not defined.
    const pin = (this.#address.state.pin ?? []).filter((run) => !HAS_A_START.test(run));
    if (formula) this.#address.change({ landscape: [formula], init: [], pin }, { control: "source" });
  }

  #takeFiles() {
    const picker = find("#file", HTMLInputElement);
    const veil = part("#dropping");
    part("#limit").textContent =
      `CSV, text, JSON or a workbook, of up to ${this.#catalogue.max_upload / 1e6} MB`;
    part("#open").title = part("#limit").textContent;
    part("#open").onclick = () => picker.click();
    picker.onchange = () => {
      this.#upload(picker.files?.[0]);
      picker.value = "";
    };
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      veil.hidden = false;
    });
    addEventListener("dragleave", (event) => {
      veil.hidden ||= !event.relatedTarget;
    });
    addEventListener("drop", (event) => {
      veil.hidden = true;
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#upload(event.dataTransfer.files[0]);
    });
  }

  #takeCells() {
    const dialog = find("#pasting", HTMLDialogElement);
    /** @param {string} cells */
    const use = (cells) => cells.trim() && this.#upload(new File([cells], PASTED));
    part("#paste").onclick = () => {
      dialog.returnValue = "";
      dialog.showModal();
    };
    dialog.onclose = () => dialog.returnValue && use(find("#cells", HTMLTextAreaElement).value);
    addEventListener("paste", (event) => {
      if (takesText(event.target) || !event.clipboardData) return;
      // A spreadsheet also puts a picture of its cells on the clipboard, so text comes first.
      if (!use(event.clipboardData.getData("text/plain"))) this.#upload(event.clipboardData.files[0]);
    });
  }

  /**
   * A file that is dropped again keeps its settings, and its edits too unless it has changed.
   * @param {string} key
   */
  #useFile(key) {
    const before = this.#address.one("file") ?? "";
    const isAnother = nameIn(key) === PASTED ? before !== key : nameIn(before) !== nameIn(key);
    if (isAnother) return this.#address.open({ file: [key] });
    this.#address.change(before === key ? {} : { file: [key], point: [] }, { control: "source" });
  }

  /** @param {File | undefined} file */
  async #upload(file) {
    if (!file) return;
    const error = part("#source-error");
    if (file.size > this.#catalogue.max_upload) {
      error.textContent = this.#catalogue.too_large;
    } else {
      const address = onServer(`upload?${new URLSearchParams({ name: file.name })}`);
      const response = await fetch(address, { method: "PUT", body: file }).catch(() => null);
      if (response?.ok) return this.#useFile((await response.json()).key);
      error.textContent = (await response?.text()) ?? `${file.name} could not be read.`;
    }
    error.scrollIntoView({ block: "nearest" });
  }
}
