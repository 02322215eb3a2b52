import "./count.js";
import { ThreadlineComments } from "./widget/element.js";

export { ThreadlineComments };

customElements.define("threadline-comments", ThreadlineComments);
