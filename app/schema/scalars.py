"""The schema's custom scalar, DateTime."""

from datetime import datetime

import strawberry
from strawberry.schema.types.base_scalars import wrap_parser


def _parse_date_time(text: str) -> datetime:
    instant = datetime.fromisoformat(text)
    if instant.tzinfo is None:
        raise ValueError("It has no offset.")
    return instant


DATE_TIME = strawberry.scalar(
    name="DateTime",
    description="An instant, in RFC 3339 with an offset.",
    serialize=datetime.isoformat,
    parse_value=wrap_parser(_parse_date_time, "DateTime"),
)
