"""Makes typed text safe to store and show."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

MAX_NAME_LENGTH = 100
HOLDS_UNSTORABLE = "torikumi.unstorable"  # in request.META: its JSON has a NUL or half a pair

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_LINE_BREAKS = re.compile("[\t\n\r\u2028\u2029]")
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def validate_text(text: str) -> None:
    if _UNSTORABLE.search(text):
        raise ValidationError(gettext("Remove the control characters from this text."))


def validate_name(name: str) -> None:
    validate_text(name)
    if _LINE_BREAKS.search(name):
        raise ValidationError(gettext("Write this on one line, without tabs."))
    if all(unicodedata.category(char) in ("Cf", "Zs", "Mn") or char in _BLANK_LETTERS for char in name):
        raise ValidationError(gettext("A name needs at least one visible character."))
