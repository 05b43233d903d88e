/** Starts the page, and gives it its keys. */

/** @import { Player } from "./player.js" */

import { Address } from "./address.js";
import { part, takesText } from "./dom.js";
import { Link } from "./link.js";
import { Studio } from "./studio.js";

const STOPPED =
  "The studio has stopped. Run gdanim studio again, and copy this address from # onwards to keep these settings.";
// The elements that need these keys themselves.
const TAKE_SPACE = "button, summary, select, input:not([type=range])";
const TAKE_ARROWS = "select, input:not(#scrub)";

const address = new Address();
document.documentElement.dataset.theme = address.one("theme") ?? "light";

/** @param {boolean} isOn */
function present(isOn) {
  address.change({ present: isOn ? ["true"] : [] });
  part(isOn ? "#play" : "#present").focus();
}

/**
 * @param {KeyboardEvent} event
 * @param {Player} player
 * @returns {(() => void) | undefined}
 */
function actionFor(event, player) {
  const { key, target } = event;
  if (event.defaultPrevented) return;
  if (address.state.present && !(event.ctrlKey || event.metaKey || event.altKey)) {
    // A clicker's keys, which must work wherever the focus was left.
    if (key === "PageUp" || key === "PageDown") return () => player.toBeat(key === "PageUp" ? -1 : 1);
    if (key === "Escape") return () => present(false);
  }
  if (takesText(target)) return;
  if (event.ctrlKey || event.metaKey) {
    if (key.toLowerCase() !== "z") return;
    return event.shiftKey ? () => history.forward() : () => address.undo();
  }
  if (event.altKey || !(target instanceof Element)) return;
  if (key === " " && !target.matches(TAKE_SPACE)) return () => player.toggle();
  if (target.matches(TAKE_ARROWS)) return;
  if (key === "ArrowLeft" || key === "ArrowRight") return () => player.step(key === "ArrowLeft" ? -1 : 1);
  return;
}

const link = new Link(
  () => link.ask("catalogue"),
  (reason) => {
    Object.assign(part("#stopped"), { hidden: false, textContent: reason || STOPPED });
    part("#training").hidden = part("#waiting").hidden = true;
    // The command stays, so that it can still be copied.
    for (const selector of [
      "header",
      "aside",
      "#stage",
      "#transport",
      "#tools",
      "#section-export",
      "#table",
      "#starred",
    ]) {
      part(selector).inert = true;
    }
  },
);

link.on("catalogue", (catalogue) => {
  const { player } = new Studio(catalogue, address, link);
  part("#undo").onclick = () => address.undo();
  part("#reset").onclick = () => address.reset();
  part("#present").onclick = () => present(true);
  part("#leave").onclick = () => present(false);
  addEventListener("keydown", (event) => {
    const action = actionFor(event, player);
    if (action) event.preventDefault();
    action?.();
  });
});
