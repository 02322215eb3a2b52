/** @import { ThreadlineComments } from "../widget.js" */
import { getToken, onReaderChange } from "./reader.js";

const widget = /** @type {ThreadlineComments} */ (document.querySelector("threadline-comments"));
widget.getToken = getToken;
onReaderChange(() => widget.reload());
