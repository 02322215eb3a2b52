export { Api, ApiError, endpointOf } from "./store/api.js";
export { follow } from "./store/live.js";
export { ThreadStore } from "./store/thread.js";
