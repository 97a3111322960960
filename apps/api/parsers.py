import io
import re
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser, JSONParser

from apps.accounts.text import HOLDS_UNSTORABLE
from apps.cards import files as card_files
from apps.players import entry_lists
from apps.rules.results_file import MAX_BYTES
from apps.workflows.transfer.packing import MEDIA_TYPE

MAX_BODY_BYTES = 5 * 1024 * 1024
_UNSTORABLE_ESCAPE = re.compile(
    rb"\\u0000|\\ud[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..)\\ud[c-f]", re.IGNORECASE
)


class BoundedJSONParser(JSONParser):
    most_bytes = MAX_BODY_BYTES

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = _read(stream, MAX_BODY_BYTES)
        if len(body) > MAX_BODY_BYTES:
            raise ParseError(gettext("The request is larger than the limit of 5 MB."))
        if parser_context and _UNSTORABLE_ESCAPE.search(body):
            parser_context["request"].META[HOLDS_UNSTORABLE] = True
        try:
            return super().parse(io.BytesIO(body), media_type, parser_context)
        except ParseError as error:
            cause = str(error.detail).removeprefix("JSON parse error - ")
            raise ParseError(gettext("This is not valid JSON: %(cause)s.") % {"cause": cause}) from None
        except RecursionError:
            raise ParseError(gettext("The JSON is nested too deeply, or holds a huge number.")) from None


class FileParser(BaseParser):
    """Hands over the bytes: each kind of file has its own reader, which decodes and judges them."""

    most_bytes = MAX_BYTES

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return {"content": _read(stream, self.most_bytes)}


class ResultsFileParser(FileParser):
    media_type = "application/json"


class EventFileParser(FileParser):
    media_type = MEDIA_TYPE


class BytesParser(FileParser):
    media_type = "application/octet-stream"


class EntryListParser(FileParser):
    media_type = "*/*"
    most_bytes = entry_lists.MAX_BYTES


class CardFileParser(FileParser):
    media_type = "*/*"
    most_bytes = card_files.MAX_BYTES


def _read(stream: IO[Any], most_bytes: int) -> bytes:
    try:
        return bytes(stream.read(most_bytes + 1))
    except OSError:
        raise ParseError(gettext("The request broke off. Send it again.")) from None
