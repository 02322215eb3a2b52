"""Made-up threads in Reddit's format."""

import json
import random
from collections.abc import Iterable, Sequence
from typing import Any

from tests.support.api import Json

NOON_2012 = 1341403200  # 2012-07-04T12:00:00Z
WORDS = ["the", "site", "was", "down", "again", "because", "a", "cache", "*really*", "failed."]


def comment(
    id: str, parent: str | None = None, replies: Sequence[Json] = (), **fields: Json
) -> Json:
    data = {
        "id": id,
        "parent_id": f"t1_{parent}" if parent else "t3_post",
        "author": "reader",
        "body": id,
        "score": 0,
        "created_utc": NOON_2012,
        "edited": False,
        "replies": listing(replies) if replies else "",
    }
    return {"kind": "t1", "data": data | fields}


def deleted(id: str, parent: str | None = None, **fields: Json) -> Json:
    return comment(id, parent, author="[deleted]", body="[deleted]", **fields)


def listing(things: Iterable[Json]) -> Json:
    return {"kind": "Listing", "data": {"children": list(things)}}


def thread_json(comments: Iterable[Json], **options: Any) -> str:
    post = {"kind": "t3", "data": {"id": "post", "title": "A title", "permalink": "/r/a/post/"}}
    return json.dumps([listing([post]), listing(comments)], **options)


def generated(size: int, seed: int = 1) -> list[Json]:
    """Returns a realistic thread: a third is top-level, and busy comments draw more replies."""
    rng = random.Random(seed)
    comments: list[Json] = []
    candidates: list[str] = []
    for index in range(size):
        parent = rng.choice(candidates) if candidates and rng.random() < 0.65 else None
        fields: dict[str, Json] = {
            "author": f"reader{rng.randrange(size // 2 + 1)}",
            "body": " ".join(rng.choices(WORDS, k=int(rng.lognormvariate(2.8, 0.8)) + 1)),
            "score": int(rng.paretovariate(0.9)) % 3000 - rng.choice([0, 1, 1, 4]),
            "created_utc": NOON_2012 + index * 20,
        }
        comments.append(comment(f"c{index}", parent, **fields))
        candidates += [f"c{index}", parent or f"c{index}"]
    return comments
