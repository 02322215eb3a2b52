/** @import { Route } from "./types" */
import { openActivity } from "./activity/view.js";
import { openAuditLog } from "./audit/view.js";
import { openBans } from "./bans/view.js";
import { openBrigades } from "./brigades/view.js";
import { openPolicy } from "./policy/view.js";
import { openQueue } from "./queue/view.js";
import { openAccount } from "./users/view.js";

/** The console's pages, by their name in `#/name/argument`. The first is the default.
 * @type {Record<string, Route>} */
export const ROUTES = {
  queue: { title: "Queue", open: openQueue, icon: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5" },
  brigades: { title: "Brigades", open: openBrigades, icon: "M12 4l9 16H3zM12 10v4M12 17v.1" },
  bans: { title: "Bans", open: openBans, icon: "M6 6a8.5 8.5 0 1012 12A8.5 8.5 0 106 6l12 12" },
  audit: { title: "Audit log", open: openAuditLog, icon: "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3" },
  activity: { title: "Activity", open: openActivity, icon: "M5 20v-7M12 20V4M19 20V9" },
  policy: {
    title: "Policy",
    open: openPolicy,
    icon: "M4 7h16M4 17h16M9 4v6M15 14v6",
    isForAdmins: true,
  },
  users: { title: "User", open: openAccount },
};
