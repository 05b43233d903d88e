/** Choosing y, and then x from the other columns in order of their correlation with it. */

/** @import { Column } from "./types.js" */
/** @import { Address } from "./address.js" */

import { fill, find, make, part } from "./dom.js";

/** These were about the columns before. */
const OUTDATED = { point: [], init: [], pin: [], xlim: [], ylim: [], xlabel: [], ylabel: [] };
const NONE_TICKED = "Tick a column to predict from.";

/** @param {Pick<Column, "r" | "holds">} column */
function strengthOf({ r, holds }) {
  if (r === null) return [make("span", { className: "aside holds" }, holds)];
  const bar = make("span", { className: "strength" });
  bar.style.setProperty("--share", String(Math.abs(r)));
  return [bar, make("span", { className: "aside", title: "Correlation" }, r.toFixed(2).replace("-", "−"))];
}

/**
 * @param {Column[]} columns
 * @param {Address} address
 */
export function showColumns(columns, address) {
  part("#columns").hidden = !columns.length;
  // The address is ahead of the columns' own roles while a picture is on its way.
  const keys = columns.map((column) => column.key);
  const y = keys.find((key) => key === address.one("y")) ?? columns.find((column) => column.is_y)?.key;
  const used = columns.filter((column) => column.x_place !== null);
  const shownX = used.sort((a, b) => Number(a.x_place) - Number(b.x_place)).map((column) => column.key);
  const x = address.state.x?.every((key) => keys.includes(key)) ? address.state.x : shownX;

  const target = find("#target", HTMLSelectElement);
  const names = columns.map(({ name, key }) => [name, key]).sort();
  fill(target, names, ([name, key]) => new Option(name, key));
  target.value = y ?? "";
  target.onchange = () => {
    const others = (address.state.x ?? []).filter((key) => key !== target.value);
    const model = { positive: [], model: [], cost: [] };
    address.change({ ...OUTDATED, ...model, y: [target.value], x: others }, { control: "columns" });
  };

  const list = part("#features");
  const others = columns
    .filter((column) => column.key !== y)
    .map(({ key, name, r, holds }) => ({ key, name, r, holds }));
  fill(list, others, (column) => {
    const box = make("input", { type: "checkbox", value: column.key });
    return make("label", { title: column.name }, box, make("span", {}, column.name), ...strengthOf(column));
  });
  const boxes = [...list.querySelectorAll("input")];
  for (const box of boxes) box.checked = x.includes(box.value);
  const error = part("#columns-error");
  if (error.textContent === NONE_TICKED) error.textContent = "";
  list.onchange = () => {
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
    // With none the usual column would come back, and one column could not be swapped for another.
    error.textContent = ticked.length ? "" : NONE_TICKED;
    if (!ticked.length) return;
    const inOrder = new Set([...x.filter((key) => ticked.includes(key)), ...ticked]);
    address.change({ ...OUTDATED, x: [...inOrder], y: y ? [y] : [] }, { control: "columns" });
  };
}
