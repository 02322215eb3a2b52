import { makeVar } from "@apollo/client";
import { createClient } from "graphql-ws";
import { endpoint, token } from "./settings";

const BAD_TOKEN = 4403;
const PATIENCE_MS = 10_000;

export const socketState = makeVar<"connecting" | "live" | "refused">("connecting");

let pongTimer: ReturnType<typeof setTimeout> | undefined;

export const socket = createClient({
  url: endpoint.replace(/^http/, "ws"),
  connectionParams: () => (token ? { authorization: `Bearer ${token}` } : {}),
  // Its own retries would resend the first cursor. followThread.ts retries with the last one.
  retryAttempts: 0,
  connectionAckWaitTimeout: PATIENCE_MS,
  // A dead connection gives no sign, so ask it for one.
  keepAlive: PATIENCE_MS,
  on: {
    ping(received) {
      if (!received) pongTimer = setTimeout(() => socket.terminate(), PATIENCE_MS);
    },
    pong(received) {
      if (received) clearTimeout(pongTimer);
    },
    connected: () => socketState("live"),
    closed(event) {
      clearTimeout(pongTimer);
      socketState((event as CloseEvent).code === BAD_TOKEN ? "refused" : "connecting");
    },
  },
});
