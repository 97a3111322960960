"""The check on free text that a command stores."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from apps.accounts.text import validate_text
from apps.infra.errors import Invalid


def vetted_text(field: str, typed: str, most: int, if_empty: str = "") -> str:
    """`if_empty` is the refusal of a text that may not be left out."""
    if len(text := typed.strip()) > most:
        raise Invalid.about(field, gettext("Keep this to %(most)s characters.") % {"most": f"{most:,}"})
    if if_empty and not text:
        raise Invalid.about(field, if_empty)
    try:
        validate_text(text)
    except ValidationError as error:
        raise Invalid.about(field, error.messages[0]) from None
    return text
