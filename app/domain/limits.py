"""Every size limit of the API, named once. docs/api.md lists them."""

from app.domain.errors import BadInput

BODY_CHARACTERS = 10_000
KEY_CHARACTERS = 2_000
URL_CHARACTERS = 2_000
TITLE_CHARACTERS = 500
NAME_CHARACTERS = 200
SUBJECT_CHARACTERS = 255
IDEMPOTENCY_KEY_CHARACTERS = 255

DEFAULT_PAGE = 20
PAGE = 100
TREE = 500
THREADS = 100

REQUEST_BYTES = 1024 * 1024
SOCKET_MESSAGE_BYTES = 64 * 1024
SOCKET_OPERATIONS = 100

QUERY_CHARACTERS = 200_000
QUERY_TOKENS = 5_000
QUERY_DEPTH = 40
QUERY_ALIASES = 100
QUERY_FIELDS = 2_000

LOADED_ROWS = 5_000
ANSWER_COMMENTS = 15_000
ANSWER_VALUES = 100_000
ANSWER_CHARACTERS = 20_000_000


def in_range(field: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise BadInput(field, f"must be between {least} and {most}")
    return value
