/** @import { Ui } from "../../shared/model.js" */
import { Task } from "../../shared/model.js";
import { messageOf } from "../format.js";

/** The `focusKey` of the open page's `h1`. */
export const PAGE_TITLE = "page title";

/** Returns the name that an address asks for if it is among the choices, or else the first.
 * @template {string} Name
 * @param {Record<Name, unknown>} choices
 * @param {string} asked */
export const knownOrFirst = (choices, asked) =>
  /** @type {Name} */ (Object.hasOwn(choices, asked) ? asked : Object.keys(choices)[0]);

/** @typedef {{ label: string, run: () => Promise<unknown> }} NoticeAction */

/** The message at the bottom of the window. It stays until the next one, so that nobody has to
 * hurry to its button. */
export class Notices {
  /** @type {{ text: string, action?: NoticeAction } | undefined} */
  current;
  #ui;

  /** @param {Ui} ui */
  constructor(ui) {
    this.#ui = ui;
  }

  /** @param {string} text
   * @param {NoticeAction} [action] */
  show(text, action) {
    this.current = { text, action };
    this.#ui.changed();
  }

  /** @param {unknown} error */
  showError = (error) => this.show(messageOf(error));

  clear = () => {
    this.current = undefined;
    this.#ui.changed();
  };

  runAction = () => {
    const action = this.current?.action;
    this.clear();
    return action?.run().catch(this.showError);
  };

  undo = () => this.current?.action?.label === "Undo" && this.runAction();

  /** Runs a task, and shows its failure as a notice.
   * @param {Task} task
   * @param {() => Promise<unknown>} work */
  runTask(task, work) {
    return task.run(() => work().catch(this.showError));
  }
}

/** A modal form. It stays open, and keeps the error, if its action fails. */
export class Dialog {
  isOpen = true;

  /** @param {Ui} ui */
  constructor(ui) {
    this.task = new Task(ui);
  }

  /** What submitting the form does. A subclass gives it a body. */
  async act() {}

  close = () => (this.isOpen = false);

  submit = () => this.task.run(() => this.act().then(this.close));
}
