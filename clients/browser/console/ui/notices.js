import { button, h } from "../../widget/dom.js";
import { messageOf } from "../words.js";
import { onceButton } from "./parts.js";

/** @typedef {{ label: string, run: () => Promise<unknown> }} Offer */

export const noticeArea = h("div", { className: "notices", role: "status" });

/** @type {(() => void) | undefined} */
let undo;

export function clearNotice() {
  undo = undefined;
  noticeArea.replaceChildren();
}

/** It stays until the next one, so that nobody has to hurry to its button.
 * @param {string} text
 * @param {Offer} [offer] */
export function notify(text, offer) {
  const accept = () => {
    clearNotice();
    offer?.run().catch(notifyOfError);
  };
  undo = offer?.label === "Undo" ? accept : undefined;
  const dismiss = Object.assign(button("×", clearNotice), { ariaLabel: "Dismiss" });
  noticeArea.replaceChildren(
    h(
      "div",
      { className: "notice" },
      h("span", {}, text),
      offer ? onceButton(offer.label, accept) : "",
      dismiss,
    ),
  );
}

/** @param {unknown} error */
export const notifyOfError = (error) => notify(messageOf(error));

export const undoLast = () => undo?.();

/** A button that ignores clicks while its work runs, and reports a failure.
 * @param {string} text
 * @param {() => Promise<unknown>} work */
export function actionButton(text, work, className = "") {
  const element = onceButton(
    text,
    async () => {
      if (element.ariaDisabled) return;
      // `disabled` would drop the keyboard's focus.
      element.ariaDisabled = "true";
      await work().catch(notifyOfError);
      element.ariaDisabled = null;
    },
    className,
  );
  return element;
}
