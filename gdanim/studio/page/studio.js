/** The loop of the page: a change of state goes to the server, and its answer goes to each part. */

/** @import { Catalogue, How, Messages, Question, Refusal, State, View } from "./types.js" */
/** @import { Address } from "./address.js" */
/** @import { Link } from "./link.js" */

import { SOURCES } from "./address.js";
import { showColumns } from "./columns.js";
import { Controls } from "./controls.js";
import { fill, find, make, part } from "./dom.js";
import { Player } from "./player.js";
import { Source } from "./source.js";
import { Takeaway } from "./takeaway.js";
import { Touch } from "./touch.js";

const SHARP_FROM = 1500; // device pixels across the picture
const MOST_BUTTONS = 5; // for the answers to a question; more would push the picture down

/**
 * @param {string[]} labels
 * @param {(place: number) => void} choose
 */
function buttonsOf(labels, choose) {
  return labels.map((label, place) =>
    make("button", { type: "button", onclick: () => choose(place) }, label),
  );
}

/**
 * It waits for its button, since arrow keys change a menu at every press.
 * @param {string[]} labels
 * @param {string} ariaLabel
 * @param {(place: number) => void} choose
 */
function menuOf(labels, ariaLabel, choose) {
  const menu = make("select", { ariaLabel }, ...labels.map((label) => new Option(label)));
  return [menu, make("button", { type: "button", onclick: () => choose(menu.selectedIndex) }, "Use this")];
}

export class Studio {
  player;
  #address;
  #link;
  #controls;
  #source;
  #touch;
  #takeaway;
  /** That of the last good state. @type {View | null} */
  #view = null;
  /** @type {State} */
  #goodState = {};
  /** @type {Refusal | null} */
  #refusal = null;
  /** Where the last error was put. @type {{ name: string, message: string } | null} */
  #blamed = null;
  /** The newest request. @type {{ id: number, key: string, how: How, state: State }} */
  #asked = { id: 0, key: "", how: {}, state: {} };

  /**
   * @param {Catalogue} catalogue
   * @param {Address} address
   * @param {Link} link
   */
  constructor(catalogue, address, link) {
    this.#address = address;
    this.#link = link;
    this.player = new Player(link);
    this.#controls = new Controls(catalogue.controls, address);
    this.#source = new Source(catalogue, address);
    this.#touch = new Touch(address, link, this.player);
    this.#takeaway = new Takeaway(address, link);
    address.onchange = (how) => this.#changed(how);
    link.on("shown", (message, picture) => picture && this.#shown(message, picture));
    link.on("refused", (refusal) => refusal.id === this.#asked.id && this.#refused(refusal));
    link.on("training", ({ share }) => {
      part("#training").hidden = false;
      find("#training progress", HTMLProgressElement).value = share;
    });
    part("#pin").onclick = () => this.#pin();
    part("#captioning").onsubmit = (event) => this.#addCaption(event);
    part("#caption").oninput = () => this.player.play(false);
    this.#changed({});
  }

  /** @param {How} how */
  #changed(how) {
    const root = document.documentElement;
    root.classList.toggle("presenting", "present" in this.#address.state);
    const state = this.#address.job;
    const isSharp = this.player.canvas.clientWidth * devicePixelRatio > SHARP_FROM;
    const key = JSON.stringify([state, isSharp]);
    if (key !== this.#asked.key || how.control === "source") {
      this.#asked = { id: this.#asked.id + 1, key, how, state };
      const place = how.place ?? { share: this.player.share };
      this.#link.ask("show", { id: this.#asked.id, state, is_sharp: isSharp, ...place });
      part("#work").ariaBusy = "true";
    }
    if (how.control === "source" && how.place) this.player.begin();
    this.#show();
  }

  /**
   * One that is not the newest is shown too, so that the picture follows a slider that keeps moving.
   * @param {Messages["shown"]} message
   * @param {ImageBitmap} picture
   */
  #shown({ id, view, frame }, picture) {
    this.#view = view;
    this.player.load(id, view, frame, picture);
    document.title = `${view.title} · gdanim studio`;
    document.documentElement.dataset.theme = view.controls.theme?.value;
    if (id === this.#asked.id) {
      this.#goodState = this.#asked.state;
      this.#settle(null);
    }
    part("#training").hidden = part("#waiting").hidden = true;
    this.#show();
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    this.#settle(refusal);
    part("#training").hidden = true;
    part("#waiting").textContent = refusal.question ? "The picture waits for your answer." : refusal.message;
    this.#show();
    if (refusal.question) return;
    const { state, how } = this.#asked;
    const isNew = (/** @type {string} */ name) => String(state[name]) !== String(this.#goodState[name]);
    const changed = Object.keys({ ...state, ...this.#goodState }).filter(isNew);
    // The last change may be blameless, if it was made while an earlier one was still refused.
    const suspects = [refusal.control, how.control, SOURCES.some(isNew) && "source"];
    if (this.#blamed && !refusal.control && refusal.message === this.#blamed.message)
      suspects.unshift(this.#blamed.name);
    const name = [...suspects, ...(changed.length === 1 ? changed : [])].find(Boolean) || "picture";
    this.#blamed = { name, message: refusal.message };
    if (this.#controls.blame(name, refusal.message)) return;
    const own = ["source", "columns"].includes(name) ? part(`#${name}-error`) : null;
    const error = own?.parentElement?.checkVisibility() ? own : part("#picture-error");
    error.textContent = refusal.message;
    error.classList.toggle("has-caret", refusal.message.endsWith("^"));
    error.scrollIntoView({ block: "nearest" });
  }

  /** @param {Refusal | null} refusal */
  #settle(refusal) {
    this.#refusal = refusal;
    if (!refusal) this.#blamed = null;
    part("#work").ariaBusy = "false";
    for (const error of document.querySelectorAll(".error")) error.textContent = "";
  }

  #show() {
    const [view, refusal, address] = [this.#view, this.#refusal, this.#address];
    const isOfThisSource = SOURCES.every(
      (name) => String(address.state[name]) === String(this.#goodState[name]),
    );
    const isStale = Boolean(refusal) && !isOfThisSource;
    this.#controls.show(view?.controls ?? {}, Boolean(refusal));
    this.player.canvas.classList.toggle("is-stale", isStale && "file" in address.state);
    this.#source.show(isStale ? null : view);
    this.#touch.show(isStale ? null : (view?.points ?? null));
    this.#takeaway.show(view, Boolean(refusal));
    const keepsColumns = !refusal || (!isStale && this.#asked.how.control !== "columns");
    showColumns((keepsColumns ? view?.columns : refusal?.columns) ?? [], address);
    const questions = refusal ? (refusal.question ? [refusal.question] : []) : (view?.questions ?? []);
    fill(part("#questions"), questions, (question) => this.#cardFor(question));
    const pins = address.state.pin ?? [];
    // A pin that equals the live run is no run of its own, so the picture has no name for it.
    const names = view?.run_names.length === pins.length + 1 ? view.run_names.slice(0, -1) : pins;
    fill(part("#pins"), names, (name, place) => this.#rowFor(name || "the usual settings", place));
    part("#pin").hidden = typeof view?.pin !== "string";
    find("#pin", HTMLButtonElement).disabled =
      Boolean(refusal) || Boolean(address.state.pin?.includes(view?.pin ?? ""));
    find("#undo", HTMLButtonElement).disabled = !address.canUndo;
  }

  /** @param {Question} question */
  #cardFor({ option, question, detail, answers }) {
    // Another sheet or encoding has other columns, and any answer may give other rows.
    /** @type {State} */
    const outdated = ["sheet", "encoding"].includes(option) ? { x: [], y: [] } : {};
    /** @param {number} place */
    const answer = (place) => {
      const values = answers[place]?.[1] ?? [];
      this.#address.change({ ...outdated, point: [], [option]: values }, { control: "source" });
    };
    const labels = answers.map(([label]) => label);
    const ways = labels.length > MOST_BUTTONS ? menuOf(labels, question, answer) : buttonsOf(labels, answer);
    const why = make("p", { className: "aside" }, detail);
    return make("section", { className: "question" }, make("h2", {}, question), ...ways, why);
  }

  /**
   * @param {string} name
   * @param {number} place
   */
  #rowFor(name, place) {
    const unpin = () => this.#address.change({ pin: this.#address.state.pin?.toSpliced(place, 1) ?? [] });
    const button = make(
      "button",
      { type: "button", className: "icon", ariaLabel: `Unpin ${name}`, onclick: unpin },
      "×",
    );
    return make("li", {}, make("span", { className: "aside" }, `Pinned: ${name}`), button);
  }

  #pin() {
    const pin = [...(this.#address.state.pin ?? []), this.#view?.pin ?? ""];
    this.#address.change({ pin });
  }

  /** @param {SubmitEvent} event */
  #addCaption(event) {
    event.preventDefault();
    const box = find("#caption", HTMLInputElement);
    const { frame } = this.player;
    if (!frame || !box.value.trim()) return;
    const others = (this.#address.state.caption ?? []).filter((each) => !each.startsWith(`${frame.at}:`));
    const caption = [...others, `${frame.at}: ${box.value.trim()}`];
    this.#address.change({ caption }, { control: "caption", place: { step: frame.step } });
    box.value = "";
  }
}
