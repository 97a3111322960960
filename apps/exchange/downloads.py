"""A file to hand to a browser."""

import re
from typing import NamedTuple
from urllib.parse import quote

from django.http import HttpResponse

from apps.events.models import Event

_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\s\x00-\x1f\u202a-\u202e\u2066-\u2069]+')
_LONGEST_STEM = 50  # file systems allow 255 bytes, and a character may take four


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes

    def response(self, event: Event) -> HttpResponse:
        """With a plain name too, for programs that do not read RFC 6266's."""
        plain = f"{event.slug}.{self.name.rpartition('.')[2]}"
        disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(self.name, safe='')}"
        headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
        return HttpResponse(self.content, content_type=self.media_type, headers=headers)


def file_name(event: Event, what: str, extension: str) -> str:
    stem = event.name[:_LONGEST_STEM].strip(". ") or event.slug[:_LONGEST_STEM]
    return _NOT_IN_A_FILE_NAME.sub("_", f"{stem}_{what}") + extension
