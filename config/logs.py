"""How every process logs: JSON on a server, lines on a laptop, and no secret in either."""

import logging
import sys
import threading
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from config import environment
from config.redaction import redact

_LEVELS = ("debug", "info", "warning", "error")


class Lines(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


class Json(JsonFormatter):
    """Only the fields named here: libraries attach whole requests and tasks to their records."""

    def __init__(self) -> None:
        super().__init__(timestamp="time")

    def add_fields(
        self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]
    ) -> None:
        super().add_fields(found := dict[str, Any](), record, message_dict)
        fields = {
            "time": found["time"],
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
            "status": found.get("status_code"),
            "exception": found.get("exc_info"),
        }
        for name, value in fields.items():
            if value is not None:
                log_data[name] = redact(value) if isinstance(value, str) else value


def level() -> str:
    return environment.choice("TORIKUMI_LOG_LEVEL", _LEVELS, default="warning").upper()


def configuration() -> dict[str, Any]:
    usual = "json" if environment.text("DATABASE_URL") else "text"
    style = environment.choice("TORIKUMI_LOG_FORMAT", ("json", "text"), default=usual)
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": Json}, "text": {"()": Lines}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": style}},
        "root": {"handlers": ["console"], "level": level()},
        "loggers": {
            "django.request": {"level": "ERROR"},  # a refused request is no fault of the server
            "celery": {"level": "ERROR" if level() == "ERROR" else "INFO"},  # a worker's start, and each task
        },
    }


def capture_the_rest() -> None:
    """Python prints warnings and uncaught exceptions by itself, past the formatter."""

    def log(kind: Any, error: Any, traceback: Any) -> None:
        if not issubclass(kind, SystemExit | KeyboardInterrupt):
            logging.getLogger("torikumi").critical("Uncaught exception", exc_info=(kind, error, traceback))

    logging.captureWarnings(True)
    logging.raiseExceptions = False  # or a faulty call to a logger prints its arguments
    sys.excepthook = log
    threading.excepthook = lambda fault: log(fault.exc_type, fault.exc_value, fault.exc_traceback)
    sys.unraisablehook = lambda fault: log(fault.exc_type, fault.exc_value, fault.exc_traceback)
