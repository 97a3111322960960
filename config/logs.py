"""How the server logs."""

from typing import Any


def configuration() -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
        "root": {"handlers": ["console"], "level": "WARNING"},
        # A refused request is no fault of the server, and its path may hold a private link.
        "loggers": {"django.request": {"level": "ERROR"}},
    }
