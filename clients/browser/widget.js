import "./count.js";
import { ThreadlineComments } from "./widget/element.js";

customElements.define("threadline-comments", ThreadlineComments);
