"""The log, as plain lines or as JSON. Neither has tokens, secrets, emails or comments."""

import json
import logging
import logging.config
from datetime import UTC, datetime
from typing import Any

from app.settings import Settings
from app.telemetry import exceptions
from app.telemetry.traces import current_id


def configuration(settings: Settings) -> dict[str, Any]:
    """Returns the configuration for `dictConfig`, which uvicorn calls in each worker."""
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "safe": {"()": _JsonFormatter if settings.log_format == "json" else _PlainFormatter}
        },
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe"}},
        # Libraries are held to warnings, because their lower levels log URLs, headers and frames.
        "root": {"handlers": ["stderr"], "level": max(level, logging.WARNING)},
        "loggers": {"app": {"level": level}},
    }


def set_up(settings: Settings) -> None:
    logging.config.dictConfig(configuration(settings))


class _PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        parts = [self.formatTime(record), record.levelname, _message(record)]
        if id := current_id():
            parts.insert(2, f"[{id}]")
        return "\n".join(filter(None, (" ".join(parts), _traceback(record))))


class _JsonFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        # Python would otherwise print warnings between the log's lines, and not as JSON.
        logging.captureWarnings(True)

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "request_id": current_id(),
            "message": _message(record),
            **getattr(record, "fields", {}),
            "exception": _traceback(record),
        }
        return json.dumps({name: value for name, value in line.items() if value is not None})


def _message(record: logging.LogRecord) -> str:
    text, values = str(_redacted(record.msg)), record.args
    if record.name == "asyncio":
        # The lines after the first show the task, with its exception's unsafe message.
        text = text.partition("\n")[0]
    if isinstance(values, tuple):
        values = tuple(map(_redacted, values))
    return (text % values if values else text).rstrip()


def _redacted(value: object) -> object:
    return exceptions.describe(value) if isinstance(value, BaseException) else value


def _traceback(record: logging.LogRecord) -> str | None:
    error = record.exc_info[1] if record.exc_info else None
    return None if error is None else exceptions.format_traceback(error)
