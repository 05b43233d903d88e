/** The picture and its clock. Each frame is asked of the server when its time comes. */

/** @import { Frame, View } from "./types.js" */
/** @import { Link } from "./link.js" */

import { fillTrack, find, part } from "./dom.js";

export class Player {
  canvas = find("#canvas", HTMLCanvasElement);
  /** @type {Frame | null} */
  frame = null;
  /** That of the request whose clip is shown. */
  id = 0;
  onframe = () => {};
  /** @type {View | null} */
  #view = null;
  #link;
  #scrub = find("#scrub", HTMLInputElement);
  #isPlaying = false;
  #isWaiting = false;
  #wanted = 0;
  #seconds = 0;
  #lastTick = 0;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    link.on("frame", ({ id, frame }, picture) => {
      this.#isWaiting = id !== this.id; // the worker that had this clip is gone, so wait for the next clip
      if (frame && picture && id === this.id) this.#draw(frame, picture);
      this.#fetch();
    });
    part("#play").onclick = () => this.toggle();
    part("#back").onclick = () => this.step(-1);
    part("#forward").onclick = () => this.step(1);
    this.#scrub.oninput = () => this.#stopAt(this.#scrub.valueAsNumber);
    this.begin();
    requestAnimationFrame((now) => this.#tick(now));
  }

  /** How far through the frames it is. */
  get share() {
    return this.#view ? this.#wanted / Math.max(this.#view.times.length - 1, 1) : 0;
  }

  /**
   * @param {number} id
   * @param {View} view
   * @param {Frame} frame
   * @param {ImageBitmap} picture
   */
  load(id, view, frame, picture) {
    this.id = id;
    this.#view = view;
    this.#isWaiting = false;
    this.#scrub.max = String(view.times.length - 1);
    this.canvas.ariaLabel = view.alt;
    this.canvas.dataset.request = String(id);
    this.#seek(frame.index);
    this.#draw(frame, picture);
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    this.#isPlaying = isPlaying;
    part("#play").ariaLabel = isPlaying ? "Pause" : "Play";
  }

  /** Plays, unless the user's system asks for less motion. */
  begin() {
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  toggle() {
    if (!this.#isPlaying && this.share === 1) this.#seek(0);
    this.play(!this.#isPlaying);
  }

  /**
   * To the first frame of the next step that has one, or of the one before.
   * @param {1 | -1} way
   */
  step(way) {
    const steps = this.#view?.steps ?? [0];
    const now = steps[this.#wanted] ?? 0;
    const next = way > 0 ? steps.find((step) => step > now) : steps.findLast((step) => step < now);
    const end = way > 0 ? steps.length - 1 : 0;
    this.#stopAt(next === undefined ? end : steps.indexOf(next));
  }

  /**
   * To the next caption, or the one before. With none in the clip, it steps.
   * @param {1 | -1} way
   */
  toBeat(way) {
    const { beats = [], times = [] } = this.#view ?? {};
    if (!beats.length) return this.step(way);
    const later = beats.find((index) => index > this.#wanted) ?? times.length - 1;
    const earlier = beats.findLast((index) => index < this.#wanted) ?? 0;
    this.#stopAt(way > 0 ? later : earlier);
  }

  /** @param {number} index */
  #stopAt(index) {
    this.play(false);
    this.#seek(index);
    this.#fetch();
  }

  /** @param {number} index */
  #seek(index) {
    this.#seconds = this.#view?.times[index] ?? 0;
    this.#want(index);
  }

  /** @param {number} index */
  #want(index) {
    this.#wanted = index;
    this.#scrub.value = String(index);
    fillTrack(this.#scrub);
  }

  /** @param {number} now */
  #tick(now) {
    if (this.#isPlaying && this.#view) {
      this.#seconds = (this.#seconds + (now - this.#lastTick) / 1000) % this.#view.seconds;
      const index = this.#view.times.findLastIndex((time) => time <= this.#seconds);
      if (index !== this.#wanted) this.#want(index);
      this.#fetch();
    }
    this.#lastTick = now;
    requestAnimationFrame((next) => this.#tick(next));
  }

  /** One at a time, so that a slow scene drops frames and does not fall behind. */
  #fetch() {
    if (this.#isWaiting || !this.frame || this.frame.index === this.#wanted) return;
    this.#isWaiting = true;
    this.#link.ask("frame", { id: this.id, index: this.#wanted });
  }

  /**
   * @param {Frame} frame
   * @param {ImageBitmap} picture
   */
  #draw(frame, picture) {
    const { width, height } = picture;
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
      part("#stage").style.setProperty("--shape", String(width / height));
    }
    this.canvas.getContext("2d", { alpha: false })?.drawImage(picture, 0, 0);
    picture.close();
    this.frame = frame;
    this.canvas.dataset.frame = String(frame.index);
    part("#step").textContent = this.#scrub.ariaValueText = frame.label;
    this.onframe();
  }
}
