/** @import { Api } from "../../store/api.js" */
/** @import { Account, User } from "../types" */
import { h } from "../../widget/dom.js";
import { labelled, openDialog, reasonInput } from "../ui/dialog.js";
import { notify } from "../ui/notices.js";
import { dateAndTime } from "../words.js";

const KINDS = { BAN: "Ban", SHADOW: "Shadow ban" };
const EFFECTS = {
  BAN: "They cannot post, edit, vote or report. They can read the reason.",
  SHADOW: "They can go on writing, but nobody else sees it. They are not told.",
};
const HOURS = { "For good": 0, "1 hour": 1, "1 day": 24, "7 days": 168, "30 days": 720 };

/** @param {Api} api
 * @param {Account} account
 * @param {() => unknown} onDone */
export function askToBan(api, { user, ban }, onDone) {
  const effect = h("p", { className: "muted small", ariaLive: "polite" });
  const explain = () =>
    (effect.textContent = EFFECTS[/** @type {keyof typeof EFFECTS} */ (kind.value)]);
  const kind = h(
    "select",
    { onchange: explain },
    ...Object.entries(KINDS).map(([value, label]) =>
      h("option", { value, selected: value === ban?.kind }, label),
    ),
  );
  const length = h(
    "select",
    {},
    ...Object.entries(HOURS).map(([label, value]) => h("option", { value }, label)),
  );
  // Changing only the reason must not turn a timed ban into one for good.
  if (ban?.until)
    length.prepend(
      h("option", { value: "same", selected: true }, `Until ${dateAndTime(ban.until)}`),
    );
  const reason = Object.assign(reasonInput(), { value: ban?.reason ?? "" });
  explain();
  openDialog(
    "Ban this user",
    [
      h("bdi", { className: "name" }, user.name),
      labelled("Kind", kind),
      effect,
      labelled("Length", length),
      labelled("Reason (optional)", reason),
    ],
    {
      label: "Ban",
      async run() {
        const hours = Number(length.value);
        const until =
          length.value === "same"
            ? ban?.until
            : hours
              ? new Date(Date.now() + hours * 3_600_000).toISOString()
              : null;
        const input = {
          userId: user.id,
          kind: kind.value,
          until,
          reason: reason.value.trim() || null,
        };
        await api.mutate("banUser", input, "user { id }");
        notify("The ban is in force.");
        onDone();
      },
    },
  );
}

/** @param {Api} api
 * @param {User} user */
export async function liftBan(api, user) {
  await api.mutate("banUser", { userId: user.id, kind: "NONE" }, "user { id }");
  notify("The ban is lifted.");
}

/** @param {Api} api
 * @param {User} user
 * @param {() => unknown} onDone */
export function askToErase(api, user, onDone) {
  // A fixed word, because a name may be in a script that the admin cannot type.
  const word = h("input", { autocomplete: "off", autocapitalize: "none" });
  openDialog(
    "Erase this user",
    [
      h(
        "p",
        {},
        "This deletes the profile, comments, votes and reports of ",
        h("bdi", { className: "name" }, user.name),
        ". It cannot be undone.",
      ),
      labelled("Type “erase” to confirm", word),
    ],
    {
      label: "Erase for good",
      async run() {
        if (word.value.trim().toLowerCase() !== "erase") throw new Error("Type the word first.");
        const { finished } = await api.mutate("eraseUser", { userId: user.id }, "finished");
        notify(
          finished ? "The user is erased." : "The server is erasing the rest in the background.",
        );
        onDone();
      },
    },
  );
}
