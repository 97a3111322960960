"""Checks on the free text that goes to and from the publisher."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from apps.accounts.text import validate_text
from apps.events.refusals import Invalid

MAX_TEXT_LENGTH = 4000
MAX_LINE_LENGTH = 200


def vetted(field: str, typed: str, *, required: bool = False, most: int = MAX_TEXT_LENGTH) -> str:
    text = typed.replace("\r\n", "\n").strip()
    if len(text) > most:
        raise Invalid.about(field, gettext("Keep this to %(most)s characters.") % {"most": f"{most:,}"})
    if required and not text:
        raise Invalid.about(field, gettext("Write something here."))
    try:
        validate_text(text)
    except ValidationError as error:
        raise Invalid.about(field, error.messages[0]) from None
    return text
