"""Lets an open page fetch only the rows that have changed. A row is an element whose id is `row-NUMBER`."""

import hashlib
import re

from django.core.cache import cache
from django.utils.safestring import SafeString

_ROW = re.compile(r'<(li|tr) id="(row-\d+)".*?</\1>', re.DOTALL)
_KEPT_SECONDS = 600


def name_of(html: str) -> str:
    """What a page calls this content when it asks again. Empty if it has no rows."""
    if ' id="row-' not in html:
        return ""
    name = _digest(html)
    if not cache.touch(_key(name), _KEPT_SECONDS):
        rows = {row[2]: _digest(row[0]) for row in _ROW.finditer(html)}
        cache.set(_key(name), (_frame_of(html), rows), _KEPT_SECONDS)
    return name


def changed_since(name: str, html: str) -> list[SafeString] | None:
    """None if anything but rows has changed, or if the earlier content is forgotten."""
    if not (name.isascii() and name.isalnum() and len(name) <= len(_digest(""))):
        return None
    frame, rows = cache.get(_key(name), (None, {}))
    if frame != _frame_of(html):
        return None
    changed = (row[0] for row in _ROW.finditer(html) if rows[row[2]] != _digest(row[0]))
    return [SafeString(row.replace(" id=", ' hx-swap-oob="true" id=', 1)) for row in changed]


def _frame_of(html: str) -> str:
    return _digest(_ROW.sub(r"\2", html))


def _key(name: str) -> str:
    return f"rows:{name}"


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
