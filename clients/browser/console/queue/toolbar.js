/** @import { Decision } from "../types" */
import { button, h, setText } from "../../widget/dom.js";
import { reasonInput } from "../ui/dialog.js";

/** The reason, and the decisions on all that is selected.
 * @param {string} filter
 * @param {{ checkAll(isChecked: boolean): void, decide(decision: Decision): void, leaveReason(): void }} on */
export function queueToolbar(filter, on) {
  const all = h("input", {
    type: "checkbox",
    ariaLabel: "Select all",
    onchange: () => on.checkAll(all.checked),
  });
  const count = h("span");
  const reason = Object.assign(reasonInput(), {
    ariaLabel: "Reason for the next decision",
    placeholder: "Reason (optional)",
  });
  reason.onkeydown = ({ key, isComposing }) => {
    if (!isComposing && ["Enter", "Escape"].includes(key)) on.leaveReason();
  };
  const approve = button(
    `${filter === "removed" ? "Restore" : "Approve"} selected`,
    () => on.decide("APPROVE"),
    "good",
  );
  const remove = button("Remove selected", () => on.decide("REMOVE"), "bad");
  approve.hidden = filter === "approved";
  remove.hidden = filter === "removed";
  const element = h(
    "div",
    { className: "toolbar" },
    h("label", { className: "check" }, all, count),
    reason,
    h("div", { className: "bulk" }, approve, remove),
  );

  /** @param {number} checked
   * @param {number} total */
  function update(checked, total) {
    setText(count, checked ? `${checked} selected` : "Select all");
    all.checked = checked > 0 && checked === total;
    all.indeterminate = checked > 0 && checked < total;
    approve.disabled = remove.disabled = !checked;
  }

  return { element, reason, update };
}
