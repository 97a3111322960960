import io
import re
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.parsers import BaseParser, JSONParser

from apps.players import entry_lists
from apps.rules.results_file import MAX_BYTES

MAX_BODY_BYTES = 5 * 1024 * 1024
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class BoundedJSONParser(JSONParser):
    most_bytes = MAX_BODY_BYTES

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = _read(stream, MAX_BODY_BYTES)
        if len(body) > MAX_BODY_BYTES:
            raise ParseError(gettext("The request is larger than the limit of 5 MB."))
        try:
            parsed = super().parse(io.BytesIO(body), media_type, parser_context)
            if b"\\u" in body or b"\0" in body:  # UTF-8 JSON can hold neither in any other way
                _require_storable(parsed)
            return parsed
        except ParseError as error:
            cause = str(error.detail).removeprefix("JSON parse error - ")
            raise ParseError(gettext("This is not valid JSON: %(cause)s.") % {"cause": cause}) from None
        except RecursionError:
            raise ParseError(gettext("The JSON is nested too deeply, or holds a huge number.")) from None


class ResultsFileParser(BaseParser):
    """Hands over the bytes: the results file's own reader decodes and judges them."""

    media_type = "application/json"
    most_bytes = MAX_BYTES

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return {"content": _read(stream, self.most_bytes)}


class EntryListParser(ResultsFileParser):
    media_type = "*/*"
    most_bytes = entry_lists.MAX_BYTES


def _read(stream: IO[Any], most_bytes: int) -> bytes:
    try:
        return bytes(stream.read(most_bytes + 1))
    except OSError:
        raise ParseError(gettext("The request broke off. Send it again.")) from None


def _require_storable(value: object, path: str = "") -> None:
    """Postgres takes no NUL, and half a surrogate pair can be neither stored nor quoted in an answer."""
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise ValidationError({path: [gettext("Remove the control characters from this text.")]})
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _require_storable(key, path)
            _require_storable(inner, f"{path}.{key}".lstrip("."))
