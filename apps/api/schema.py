"""Adds what every operation shares to the OpenAPI schema."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from apps.api.serializers.common import ErrorSerializer
from apps.api.views.base import View

_PAGE = OpenApiParameter("page", int, description="100 rows a page, from 1.")
_READ_ERRORS = {401: "No valid token.", 403: "The role does not allow it.", 404: "Not there, or not public."}
_WRITE_ERRORS = {400: "The request is wrong in itself.", 409: "The event's state does not allow it now."}


class Schema(AutoSchema):
    view: View  # type: ignore[override]

    def get_description(self) -> str:  # type: ignore[override]
        """Only what `@endpoint` gives. A class's docstring is for those who read the code."""
        return ""

    def get_tags(self) -> list[str]:
        return [self.view.tag]

    def get_auth(self) -> list[Any]:
        return super().get_auth() if self.view.auth_in_schema else []

    def get_override_parameters(self) -> list[Any]:
        if self.method == "GET":
            return [_PAGE] if self.view.endpoint.paged else []
        description = "Any text up to 200 characters. The same request with the same key is carried out once."
        return [OpenApiParameter("Idempotency-Key", str, "header", description=description)]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        bodies = super()._get_response_bodies(direction)
        errors = _READ_ERRORS if self.method == "GET" else _READ_ERRORS | _WRITE_ERRORS
        if self.method != "GET" and getattr(self.view, "rate", None):
            errors |= {429: "Too many in a short time. `Retry-After` gives the seconds to wait."}
        for status, meaning in errors.items():
            response = OpenApiResponse(ErrorSerializer, meaning)
            bodies[str(status)] = self._get_response_for_code(response, str(status))  # type: ignore[no-untyped-call]
        return bodies
