import io
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser, JSONParser

from apps.players import entry_lists
from apps.rules.results_file import MAX_BYTES

MAX_BODY_BYTES = 5 * 1024 * 1024


class BoundedJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(MAX_BODY_BYTES + 1)
        if len(body) > MAX_BODY_BYTES:
            raise ParseError(gettext("The request is larger than the limit of 5 MB."))
        try:
            return super().parse(io.BytesIO(body), media_type, parser_context)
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
        return {"content": stream.read(self.most_bytes + 1)}


class EntryListParser(ResultsFileParser):
    media_type = "*/*"
    most_bytes = entry_lists.MAX_BYTES
