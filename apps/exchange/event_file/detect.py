"""Tells an event file by its first bytes. It needs no Django."""

import re

GZIP = b"\x1f\x8b"
_UNPACKED = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"format"\s*:\s*"torikumi-event/')


def is_event_file(content: bytes) -> bool:
    """Also one that a browser has unpacked."""
    return content.startswith(GZIP) or bool(_UNPACKED.match(content[:200]))
