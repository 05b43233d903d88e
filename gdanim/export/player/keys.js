// The keyboard, and so a presentation clicker, which sends Page Up and Page Down or the arrows.

const ACTION_OF_KEY = {
  " ": "play",
  ArrowLeft: "back",
  ArrowRight: "forward",
  ArrowUp: "up",
  ArrowDown: "down",
  PageUp: "previous_beat",
  PageDown: "next_beat",
  Home: "first",
  End: "last",
  f: "full_screen",
  F: "full_screen",
};
const UP_AND_DOWN_IN_A_FIELD = { ArrowUp: "forward", ArrowDown: "back" };
const CARET_KEYS = ["ArrowLeft", "ArrowRight", "Home", "End"];

// Whether the control that has the focus needs this key itself.
function isControlsOwn({ key, target }) {
  if (target.matches("button")) return key === " ";
  if (target.matches(".gd-dial input")) return key.startsWith("Arrow") || CARET_KEYS.includes(key);
  if (target.matches("select")) return key === "ArrowUp" || key === "ArrowDown";
  return target.matches(".gd-edited") && CARET_KEYS.includes(key);
}

function connectKeys(figure, actions, { isAlone, deck }) {
  // Among other things on a page, a player takes keys only while it has the focus.
  (isAlone ? document : figure).addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || isControlsOwn(event)) return;
    const name = (target.matches("input") && UP_AND_DOWN_IN_A_FIELD[key]) || ACTION_OF_KEY[key];
    const isSlidersOwn = target.matches("[type=range]") && key.startsWith("Arrow");
    if (deck && !document.fullscreenElement && !isSlidersOwn) {
      if (name || key === "Escape") deck.pass(event);
      return;
    }
    if (!name) return;
    event.preventDefault();
    event.stopPropagation();
    if (target.matches(".gd-edited")) target.onchange();
    actions[name]();
  });
}
