"""From a file or a pasted text to lines, within the limits."""

import codecs
import re

from apps.rules.decks.names import UNREADABLE
from apps.rules.errors import RulesError, gettext_noop

MAX_BYTES = 1024**2
MAX_LINES = 1000

_LINE_END = re.compile("\r\r?\n|[\r\x85\u2028\u2029]")
_OTHER_FILES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
# Influence dots and accented letters as Western Windows saves them, which would pass for kanji.
_WESTERN = re.compile(
    rb"(?<= )\x95+(?=\s|$)|(?<=[A-Za-z]{2})[\x92\xc0-\xff]|(?<=[A-Za-z])[\xe0-\xff](?=[a-z]{2})"
)


def decode_list(content: bytes | str) -> str:
    """The text, with "\\n" between its lines. Raises RulesError past the limits, or for what is no text."""
    if len(content) > MAX_BYTES or (
        isinstance(content, str) and len(content.encode("utf-8", "replace")) > MAX_BYTES
    ):
        raise RulesError(gettext_noop("The list is larger than 1 MB. Send only the deck list, as text."))
    text = content if isinstance(content, str) else _decode(content)
    text = _LINE_END.sub("\n", text.lstrip("\ufeff").rstrip("\x00\x1a")).rstrip()
    if text.count("\n") >= MAX_LINES:
        raise RulesError(gettext_noop("The list has more than 1,000 lines. Send only the deck list."))
    return text


def _decode(content: bytes) -> str:
    """A damaged byte becomes U+FFFD, so that its line is shown as unread and the others are kept."""
    text = content.decode(_encoding_of(content), "replace")
    start = re.sub("[\r\n]", "", text[:4096].rstrip("\x00\x1a"))
    if content.startswith(_OTHER_FILES) or len(UNREADABLE.findall(start)) > 3 + len(start) // 20:
        raise RulesError(
            gettext_noop("This file is not text in UTF-8, UTF-16 or Shift_JIS. Copy the list and paste it.")
        )
    return text


def _encoding_of(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if order := _unmarked_utf16(content[:4096]):
        return order
    kept = content.decode("utf-8", "ignore")
    beyond_ascii = len(kept) - len(kept.encode("ascii", "ignore"))
    if content.startswith(codecs.BOM_UTF8) or beyond_ascii >= 2 * (len(content) - len(kept.encode())):
        return "utf-8"
    return "cp1252" if _WESTERN.sub(b"", content).isascii() else "cp932"


def _unmarked_utf16(start: bytes) -> str | None:
    """The byte order that turns the zero bytes into ASCII. One stray zero in other text is not enough."""
    if start.rstrip(b"\0").count(b"\0") < 2:
        return None
    texts = {codec: start.decode(codec, "replace") for codec in ("utf-16-le", "utf-16-be")}
    plain = {codec: len(re.findall("[\t\n -~]", text)) for codec, text in texts.items()}
    best = max(plain, key=lambda codec: plain[codec])
    return best if plain[best] >= max(2, len(texts[best]) // 25) else None
