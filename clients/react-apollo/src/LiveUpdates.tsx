import { useApolloClient, useReactiveVar } from "@apollo/client/react";
import { useEffect, useState } from "react";
import { followThread } from "./followThread";
import { threadKey } from "./settings";
import { socketState } from "./socket";

const LABELS = { connecting: "Connecting…", live: "Live", refused: "Your sign-in has expired" };

export function LiveUpdates({ after }: { after: string }) {
  const client = useApolloClient();
  const state = useReactiveVar(socketState);
  // Later pages bring later cursors, which would skip events that the first page lacks.
  const [firstCursor] = useState(after);
  useEffect(() => followThread(client, threadKey, firstCursor), [client, firstCursor]);
  return (
    <span role="status" className={state}>
      {LABELS[state]}
    </span>
  );
}
