"""Turns the bytes of a text file into text, and refuses files that are no text."""

import codecs
import re

from apps.rules.characters import CONTROL
from apps.rules.errors import RulesError, gettext_noop

ENCODINGS: tuple[str, ...] = ("utf-8", "utf-16", "cp932", "cp1252", "euc-jp")
UNCERTAIN_ENCODINGS = ("cp1252", "euc-jp")

_SAMPLE = 65_536
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_OTHER_FORMATS = {
    "PDF": re.compile(rb"%PDF-"),
    "PNG": re.compile(rb"\x89PNG"),
    "JPEG": re.compile(rb"\xff\xd8\xff"),
    "GIF": re.compile(rb"GIF8[79]a"),
    "RTF": re.compile(rb"\{\\rtf"),
    "HTML": re.compile(rb"\s*<(?:!doctype|html|table|meta|head|body)[\s>]", re.IGNORECASE),
    "XML": re.compile(rb"\s*<\?xml"),
    "JSON": re.compile(rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*"'),
}
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")
# An accented letter, curly apostrophe or no-break space of CP1252, within a word of ASCII letters.
_IN_A_WESTERN_WORD = re.compile(
    rb"(?<=[A-Za-z]{2})[\xa0\xc0-\xff]{1,2}(?![\x80-\xff])"
    rb"|(?<![\x80-\xff])[\xa0\xc0-\xff]{1,2}(?=[A-Za-z]{2})"
    rb"|(?<=[A-Za-z])(?:[\xc0-\xff]{1,2}(?=[A-Za-z])|[\x92\x9a\x9e](?=[A-Za-z]{2}))"
)
_KANA_WORD = re.compile("[ぁ-ゖァ-ヺ]{2}")


def decode(content: bytes, chosen: str | None) -> tuple[str, str]:
    """The text, with "\\n" ending its lines, and its encoding."""
    if chosen is not None and chosen not in ENCODINGS:
        raise RulesError(
            gettext_noop("The encoding must be one of these: %(encodings)s."), encodings=", ".join(ENCODINGS)
        )
    for kind, signature in _OTHER_FORMATS.items():
        if signature.match(content[:1024].removeprefix(codecs.BOM_UTF8)):
            raise RulesError(
                gettext_noop("This is a %(kind)s file. Save the list as CSV or as an Excel workbook."),
                kind=kind,
            )
    encoding = chosen or _detect(content)
    codec = (_utf16_order(content) or "utf-16-le") if encoding == "utf-16" else encoding
    # Old programs end a file with Ctrl-Z, and some pad it with zeros.
    start = content[:_SAMPLE].decode(codec, "replace").rstrip("\x00\x1a")
    if len(CONTROL.findall(start)) > 3 + len(start) // 25 or (content and not start):
        raise not_a_list()
    try:
        text = content.decode(codec)
    except UnicodeDecodeError as error:
        before = _with_plain_line_ends(content[: error.start].decode(codec, "replace"))
        raise RulesError(
            gettext_noop(
                "Line %(line)s cannot be read as %(encoding)s. "
                "Choose another encoding, or save the file again as UTF-8."
            ),
            line=before.count("\n") + 1,
            encoding=encoding.upper(),
        ) from None
    return _with_plain_line_ends(text.lstrip("\ufeff").rstrip("\x00\x1a")), encoding


def not_a_list() -> RulesError:
    return RulesError(gettext_noop("This file cannot be read as text, CSV or an Excel workbook."))


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\u2028", "\n")


def _detect(content: bytes) -> str:
    if _utf16_order(content):
        return "utf-16"
    if content.startswith(codecs.BOM_UTF8) or _is_mostly_utf8(content):
        return "utf-8"
    sample = content[max(0, _first_beyond_ascii(content) - 2) :][:_SAMPLE]
    western = len(_IN_A_WESTERN_WORD.findall(sample)) / len(_BEYOND_ASCII.findall(sample))
    # "Renée" is valid CP932 too, so a file is Western if all its other letters stand in Western words.
    if western >= (1 if _decoded(content, "cp932") else 0.5) and _decoded(content, "cp1252"):
        return "cp1252"
    # EUC-JP passes for CP932 as well, as a jumble of half-width kana.
    return "euc-jp" if _KANA_WORD.search(_decoded(content, "euc-jp")) else "cp932"


def _first_beyond_ascii(content: bytes) -> int:
    found = _BEYOND_ASCII.search(content)
    return found.start() if found else 0


def _decoded(content: bytes, codec: str) -> str:
    try:
        return content.decode(codec)
    except UnicodeDecodeError:
        return ""


def _is_mostly_utf8(content: bytes) -> bool:
    """Damaged UTF-8 counts, so that it is refused with its line instead of being misread as CP932."""
    kept = content.decode("utf-8", "ignore")
    lost_bytes = len(content) - len(kept.encode())
    return len(kept) - len(kept.encode("ascii", "ignore")) >= 3 * lost_bytes


def _utf16_order(content: bytes) -> str | None:
    if content.startswith(_UTF16_MARKS):
        return "utf-16-le" if content.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    sample = content[:_SAMPLE]
    if b"\0" not in sample.rstrip(b"\0"):
        return None
    # Without a mark, the right order is the one in which the zero bytes make line ends and ASCII.
    texts = {codec: sample.decode(codec, "replace") for codec in ("utf-16-le", "utf-16-be")}
    line_ends = {codec: text.count("\n") + text.count("\r") for codec, text in texts.items()}
    in_ascii = {codec: len(text.encode("ascii", "ignore")) for codec, text in texts.items()}
    best = max(texts, key=lambda codec: (line_ends[codec], in_ascii[codec]))
    whole_line_ends = 3 * line_ends[best] > sample.count(b"\n") + sample.count(b"\r")
    return best if whole_line_ends or 2 * in_ascii[best] > len(texts[best]) else None
