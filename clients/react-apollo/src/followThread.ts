import type { ApolloClient } from "@apollo/client";
import { defer, of, repeat, retry, switchMap, takeWhile, tap, timer } from "rxjs";
import { EVENTS, THREAD, type ThreadEvent } from "./documents";
import { placeComment } from "./placeComment";

// Spread out, so that a server that comes back is not met by all its readers at once.
const pause = () => timer(500 + Math.random() * 2500);

/** Keeps the cached thread up to date through any downtime, and returns a function that ends it. */
export function followThread(client: ApolloClient, key: string, pageCursor: string) {
  // Null while the page has to be read again.
  let cursor: string | null = pageCursor;

  const subscription = defer(() => (cursor ? of(cursor) : readAfresh(client, key)))
    .pipe(
      switchMap((after) => {
        cursor = after;
        return client.subscribe({ query: EVENTS, variables: { key, after } });
      }),
      tap(({ data, error }) => {
        if (error) throw error;
        if (data) cursor = apply(client, data.threadEvents);
      }),
      takeWhile(() => cursor !== null),
      tap({ error: (error) => console.warn("Live updates broke off, and will resume:", error) }),
      retry({ delay: pause }),
      repeat({ delay: pause }),
    )
    .subscribe();
  return () => subscription.unsubscribe();
}

/** Returns the cursor to resume from. Apollo has already stored the event's copies of comments. */
function apply(client: ApolloClient, event: ThreadEvent) {
  switch (event.__typename) {
    case "CommentAdded":
      placeComment(client.cache, event.thread, event.comment);
      return event.cursor;
    case "CommentChanged":
    case "CountsChanged":
    case "ThreadChanged":
      return event.cursor;
    default:
      // `Resync`, or a type that is newer than this code.
      return null;
  }
}

/** Replaces all that is cached: after a restored backup, even a higher `version` is wrong.
 * If a CDN gives an old page, following from that page's cursor makes up for it. */
async function readAfresh(client: ApolloClient, key: string) {
  const page = { query: THREAD, variables: { key } };
  const { data } = await client.query({ ...page, fetchPolicy: "no-cache" });
  if (!data) throw new Error("The thread could not be read.");
  client.cache.batch({
    update(cache) {
      for (const id of Object.keys(cache.extract() as object)) cache.evict({ id });
      cache.writeQuery({ ...page, data });
    },
  });
  return data.thread.eventCursor;
}
