/** The pointer and the keyboard on the picture: moving the start, and adding, moving or removing points. */

/** @import { Axis, Plot, Points, Row } from "./types.js" */
/** @import { Address } from "./address.js" */
/** @import { Link } from "./link.js" */
/** @import { Player } from "./player.js" */

import { fill, find, part } from "./dom.js";

const REACH = { mouse: 10, other: 22 }; // pixels, within which a point is picked up
const NUDGE = 0.02; // of the plot, for an arrow key
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HINTS = {
  start: "Click the landscape to move the start.",
  points: "Drag a point, or click to add one.",
  keys: "N and P pick a point, arrows move it, Delete removes it, A adds one, and Esc lets go.",
};

/** @type {(axis: Axis, value: number) => number} */
const shareOf = (axis, value) => (value - axis.low) / (axis.high - axis.low);
/** @type {(axis: Axis, share: number) => number} */
const valueAt = (axis, share) =>
  Number(
    (axis.low + Math.min(Math.max(share, 0), 1) * (axis.high - axis.low)).toFixed(
      Math.min(axis.decimals, 100),
    ),
  );

export class Touch {
  #address;
  #link;
  #player;
  #erase = part("#erase");
  #newClass = find("#new-class select", HTMLSelectElement);
  /** @type {Points | null} */
  #points = null;
  /** The point under the hand or the keys. @type {{ row: Row, plot: Plot } | null} */
  #held = null;
  #isDragging = false;

  /**
   * @param {Address} address
   * @param {Link} link
   * @param {Player} player
   */
  constructor(address, link, player) {
    this.#address = address;
    this.#link = link;
    this.#player = player;
    const { canvas } = player;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = canvas.onblur = () => this.#hold(null);
    canvas.onpointerleave = () => this.#isDragging || this.#ring(this.#held);
    canvas.onkeydown = (event) => {
      if (!(event.ctrlKey || event.metaKey || event.altKey) && this.#key(event.key)) event.preventDefault();
    };
    player.onframe = canvas.onfocus = () => this.#hint();
    this.#erase.onclick = () => {
      this.#erase.ariaPressed = String(!this.#isErasing);
    };
    part("#restore").onclick = () => address.change({ point: [] });
    link.on("start", ({ init }) => {
      if (!init) return;
      address.change({ init: [init] }, { control: "picture", place: { share: 0 } });
      player.begin();
    });
  }

  /** @param {Points | null} points */
  show(points) {
    this.#points = points;
    this.#erase.hidden = !points;
    this.#player.canvas.classList.toggle("has-points", Boolean(points));
    part("#restore").hidden = !this.#address.state.point;
    part("#new-class").hidden = !points?.classes.length;
    fill(this.#newClass, points?.classes ?? [], (label, place) => new Option(label, String(place)));
  }

  get #isErasing() {
    return this.#erase.ariaPressed === "true";
  }

  get #plots() {
    return this.#player.frame?.plots ?? [];
  }

  #hint() {
    const hasKeys = this.#player.canvas.matches(":focus-visible");
    const uses = new Set(this.#plots.map((plot) => (plot.use === "points" && hasKeys ? "keys" : plot.use)));
    part("#hint").textContent = [...uses].map((use) => HINTS[use]).join(" ");
  }

  /**
   * Where the pointer is, as shares of a plot from its lower left corner, and the plot's size in pixels.
   * @param {Plot} plot
   * @param {PointerEvent} event
   */
  #within({ box }, event) {
    const canvas = this.#player.canvas.getBoundingClientRect();
    const [width, height] = [box.width * canvas.width, box.height * canvas.height];
    const across = (event.clientX - canvas.left - box.left * canvas.width) / width;
    const up = 1 - (event.clientY - canvas.top - box.top * canvas.height) / height;
    return { across, up, width, height };
  }

  /** @param {PointerEvent} event */
  #under(event) {
    for (const plot of this.#plots) {
      const { across, up, width, height } = this.#within(plot, event);
      if (Math.min(across, up) < 0 || Math.max(across, up) > 1) continue;
      let reach = event.pointerType === "mouse" ? REACH.mouse : REACH.other;
      let row = null;
      for (const each of plot.use === "points" ? (this.#points?.rows ?? []) : []) {
        const gap = Math.hypot(
          (shareOf(plot.x, each[1]) - across) * width,
          (shareOf(plot.y, each[2]) - up) * height,
        );
        if (gap < reach) [reach, row] = [gap, each];
      }
      return { plot, row, across, up };
    }
    return null;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const found = event.button === 0 && this.#under(event);
    if (!found) return;
    const { plot, row, across, up } = found;
    if (plot.use === "start") {
      const point = [valueAt(plot.x, across), valueAt(plot.y, up)];
      this.#link.ask("start", { plot: plot.index, point });
    } else if (this.#isErasing || event.altKey) {
      if (row) this.#edit(plot, row[0], []);
    } else {
      this.#player.canvas.setPointerCapture(event.pointerId);
      this.#hold({ plot, row: row ?? this.#newRow() });
      this.#isDragging = true;
      if (!row) this.#place(across, up);
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (this.#isDragging && this.#held) {
      const { across, up } = this.#within(this.#held.plot, event);
      return this.#place(across, up);
    }
    const found = this.#under(event);
    const onPoint = this.#isErasing ? "pointer" : "grab";
    this.#player.canvas.style.cursor = found?.row ? onPoint : found ? "crosshair" : "";
    this.#ring(found?.row ? { plot: found.plot, row: found.row } : this.#held);
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether it meant anything here.
   */
  #key(key) {
    const plot = this.#plots.find((each) => each.use === "points");
    if (!plot || !this.#points) return false;
    const held = this.#held;
    const arrow = ARROWS[key];
    if (key === "n" || key === "p") {
      const rows = this.#points.rows.toSorted((a, b) => a[1] - b[1]);
      const place = rows.findIndex((row) => row[0] === held?.row[0]);
      const row = rows.at(key === "n" ? (place + 1) % rows.length : Math.max(place, 0) - 1);
      this.#hold(row ? { plot, row } : null);
    } else if (key === "a") {
      this.#hold({ plot, row: this.#newRow() });
      this.#place(0.5, 0.5);
    } else if (held && arrow) {
      const [across, up] = [shareOf(held.plot.x, held.row[1]), shareOf(held.plot.y, held.row[2])];
      this.#place(across + NUDGE * arrow[0], up + NUDGE * arrow[1]);
    } else if (held && ["Delete", "Backspace", "Escape"].includes(key)) {
      if (key !== "Escape") this.#edit(plot, held.row[0], []);
      this.#hold(null);
    } else {
      return false;
    }
    return true;
  }

  /** @returns {Row} */
  #newRow() {
    const edited = (this.#address.state.point ?? []).map((edit) => Number.parseInt(edit, 10));
    const last = Math.max(...edited, this.#points?.rows.at(-1)?.[0] ?? 0);
    const y = Number(this.#newClass.value);
    return [last + 1, 0, this.#points?.rows.find((row) => row[3] === y)?.[2] ?? 0, y];
  }

  /**
   * @param {number} across
   * @param {number} up
   */
  #place(across, up) {
    if (!this.#held || !this.#points) return;
    const { plot, row } = this.#held;
    const { moves_up, classes } = this.#points;
    const [x, height] = [valueAt(plot.x, across), moves_up ? valueAt(plot.y, up) : row[2]];
    this.#hold({ plot, row: [row[0], x, height, row[3]] });
    const label = classes.slice(row[3], row[3] + 1); // none, if y is a number
    this.#edit(plot, row[0], [x, ...(moves_up ? [height] : []), ...label]);
  }

  /**
   * The axes are fixed from the first edit, or they would move under the hand.
   * @param {Plot} plot
   * @param {number} number
   * @param {(number | string)[]} cells
   */
  #edit(plot, number, cells) {
    const { state } = this.#address;
    const others = (state.point ?? []).filter((edit) => !edit.startsWith(`${number}:`));
    /** @param {Axis} axis */
    const whole = (axis) => [`${valueAt(axis, 0)},${valueAt(axis, 1)}`];
    const limits = { xlim: state.xlim ?? whole(plot.x), ylim: state.ylim ?? whole(plot.y) };
    this.#player.play(false);
    this.#address.change(
      { ...limits, point: [...others, `${number}:${cells.join(",")}`] },
      { control: "picture", merges: cells.length > 0, place: { share: 1 } },
    );
  }

  /** @param {{ row: Row, plot: Plot } | null} held */
  #hold(held) {
    this.#held = held;
    this.#isDragging &&= Boolean(held);
    this.#ring(held);
    this.#hint();
  }

  /** @param {{ row: Row, plot: Plot } | null} point */
  #ring(point) {
    const ring = part("#ring");
    ring.hidden = !point;
    if (!point) return;
    const { row, plot } = point;
    ring.style.left = `${100 * (plot.box.left + plot.box.width * shareOf(plot.x, row[1]))}%`;
    ring.style.top = `${100 * (plot.box.top + plot.box.height * (1 - shareOf(plot.y, row[2])))}%`;
  }
}
