/** @import { SocketMessage, Subscription } from "./types" */
import { Api, ApiError, backOff } from "./api.js";

const BAD_TOKEN = 4403;
const QUIET_MS = 20_000;

/** Keeps a subscription going through any downtime, and returns a function that ends it.
 * @template Data, Variables
 * @param {Api} api
 * @param {Subscription<Data, Variables>} subscription */
export function follow(api, { query, variables, onData, onConnection, onError }) {
  /** @type {WebSocket | undefined} */
  let socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @type {string | null} */
  let token = null;
  let [failures, isRefused, hasEnded] = [0, false, false];

  /** @param {object} message */
  const send = (message) => socket?.readyState === 1 && socket.send(JSON.stringify(message));

  /** @param {() => void} action
   * @param {number} ms */
  function later(action, ms) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function disconnect() {
    clearTimeout(timer);
    if (socket) socket.onmessage = socket.onclose = null;
    socket?.close();
    socket = undefined;
  }

  function retry() {
    disconnect();
    if (hasEnded) return;
    later(connect, backOff(failures++));
    onConnection("offline");
  }

  // A dead connection looks like a quiet one, so a quiet one is pinged and must reply.
  function probe() {
    send({ type: "ping" });
    later(retry, QUIET_MS / 2);
  }

  async function connect() {
    try {
      token = await api.token(isRefused ? token : null);
    } catch {
      return retry();
    }
    if (hasEnded || socket) return;
    socket = new WebSocket(api.endpoint.replace(/^http/, "ws"), "graphql-transport-ws");
    later(retry, QUIET_MS);
    socket.onopen = () =>
      send({ type: "connection_init", payload: token ? { authorization: `Bearer ${token}` } : {} });
    socket.onclose = ({ code }) => {
      isRefused = code === BAD_TOKEN;
      retry();
    };
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
  }

  /** @param {SocketMessage<Data>} message */
  function receive({ type, payload }) {
    later(probe, QUIET_MS);
    if (type === "connection_ack") {
      [failures, isRefused] = [0, false];
      send({ type: "subscribe", id: "1", payload: { query, variables: variables() } });
      onConnection("live");
    } else if (type === "next" && payload.data) {
      onData(payload.data);
    } else if (type === "next" || type === "error") {
      end();
      onError(new ApiError(("errors" in payload ? payload.errors : payload)[0]));
    }
  }

  const resume = () => socket || later(connect, 0);

  function end() {
    hasEnded = true;
    disconnect();
    globalThis.removeEventListener?.("online", resume);
  }

  globalThis.addEventListener?.("online", resume);
  connect();
  return end;
}
