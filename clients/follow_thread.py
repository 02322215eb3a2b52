"""Prints a whole thread, and then each change as it happens.

    .venv/bin/python clients/follow_thread.py http://127.0.0.1:8000/graphql outage

Needs only the `websockets` package.
"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.request import Request, urlopen

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.typing import Subprotocol

Json = dict[str, Any]

SHOWN = "fragment Shown on Comment { id depth state score author { name } body }"
TREE = "tree(after: $after, limit: 500) { comments { ...Shown } more { parentId cursor } }"
TOP_LEVEL = f"""query($key: String!, $after: String) {{
  root: thread(key: $key) {{ eventCursor {TREE} }}
}} {SHOWN}"""
REPLIES = f"query($id: ID!, $after: String) {{ root: comment(id: $id) {{ {TREE} }} }} {SHOWN}"
EVENTS = f"""subscription($key: String!, $after: String) {{
  threadEvents(key: $key, after: $after) {{
    __typename
    cursor
    ... on CommentAdded {{ comment {{ ...Shown }} }}
    ... on CommentChanged {{ comment {{ ...Shown }} }}
    ... on CountsChanged {{ comments {{ ...Shown }} }}
  }}
}} {SHOWN}"""


def read(url: str, query: str, **variables: object) -> Any:
    body = json.dumps({"query": query, "variables": variables}).encode()
    with urlopen(Request(url, body, {"content-type": "application/json"})) as response:
        return data_of(json.load(response))["root"]


def data_of(answer: Json) -> Any:
    if "errors" in answer:
        sys.exit(answer["errors"][0]["message"])
    return answer["data"]


def walk(url: str, key: str, tree: Json) -> Iterator[Json]:
    """Yields the tree's comments, and then those behind each of its "more" entries."""
    trees = [tree]
    while trees:
        tree = trees.pop()
        yield from tree["comments"]
        for more in tree["more"]:
            query = REPLIES if more["parentId"] else TOP_LEVEL
            root = read(url, query, key=key, id=more["parentId"], after=more["cursor"])
            trees.append(root["tree"])


def watch(url: str, key: str, after: str) -> Iterator[Json]:
    protocol = Subprotocol("graphql-transport-ws")
    with connect(url.replace("http", "ws", 1), subprotocols=[protocol], max_size=None) as socket:
        socket.send(json.dumps({"type": "connection_init"}))
        socket.recv()
        request = {"query": EVENTS, "variables": {"key": key, "after": after}}
        socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": request}))
        for message in socket:
            yield data_of(json.loads(message)["payload"])["threadEvents"]


def line(comment: Json) -> str:
    author = (comment["author"] or {"name": "someone"})["name"]
    text = f"{author}: {comment['body'][:70]}" if comment["body"] else f"[{comment['state']}]"
    # Users' text must not reach the terminal as control characters.
    printable = "".join(character if character.isprintable() else " " for character in text)
    return f"{comment['score']:>6} {'  ' * comment['depth']}{printable}"


def print_thread(url: str, key: str) -> str:
    """Returns the first page's cursor, so that nothing is missed that happened while paging."""
    first_page = read(url, TOP_LEVEL, key=key)
    comments = {comment["id"]: comment for comment in walk(url, key, first_page["tree"])}
    print(*map(line, comments.values()), sep="\n")
    readable = sum(comment["state"] == "PUBLISHED" for comment in comments.values())
    print(f"{readable} readable, {len(comments) - readable} placeholders. Watching...", flush=True)
    return str(first_page["eventCursor"])


def follow(url: str, key: str) -> None:
    cursor = print_thread(url, key)
    while True:
        with suppress(OSError, WebSocketException):
            for event in watch(url, key, cursor):
                changed = [event["comment"]] if "comment" in event else event.get("comments", [])
                print(event["__typename"], *map(line, changed), sep="\n", flush=True)
                if event["__typename"] == "Resync":
                    print_thread(url, key)
                cursor = event["cursor"]
        print("Reconnecting...", file=sys.stderr)
        time.sleep(1)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        follow(*sys.argv[1:])
