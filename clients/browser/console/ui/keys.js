import { h } from "../../widget/dom.js";
import { openDialog } from "./dialog.js";

const HELP = {
  j: "Next comment",
  k: "Previous comment",
  a: "Approve or restore this comment",
  r: "Remove this comment",
  x: "Select this comment",
  "Shift A": "Approve all that are selected",
  "Shift R": "Remove all that are selected",
  n: "Give a reason for the next decision",
  u: "Open the author’s history",
  z: "Undo, where it is offered",
  "?": "This help",
};
// A key that is held down must not decide on comment after comment.
const REPEATING = ["j", "k"];
const TYPED_IN = "textarea, select, input:not([type=checkbox])";

// Speech input presses letters by accident, so they can be turned off.
let areOn = true;

/** @param {Record<string, () => unknown>} actions By letter, in capitals with Shift.
 * @param {AbortSignal} signal */
export function onKeys(actions, signal) {
  addEventListener(
    "keydown",
    (event) => {
      if (!areOn || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
      if (document.activeElement?.matches(TYPED_IN) || document.querySelector("dialog[open]"))
        return;
      // By Shift and not by case, or Caps Lock would turn one decision into many.
      const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
      if (!Object.hasOwn(actions, key) || (event.repeat && !REPEATING.includes(key))) return;
      event.preventDefault();
      actions[key]();
    },
    { signal },
  );
}

export function showHelp() {
  const rows = Object.entries(HELP).flatMap(([keys, meaning]) => [
    h("dt", {}, ...keys.split(" ").map((key) => h("kbd", {}, key))),
    h("dd", {}, meaning),
  ]);
  const toggle = h("input", { type: "checkbox", checked: areOn, onchange: () => (areOn = !areOn) });
  openDialog("Keys", [
    h("dl", { className: "key-list" }, ...rows),
    h("label", { className: "check" }, toggle, "Use these keys"),
  ]);
}
