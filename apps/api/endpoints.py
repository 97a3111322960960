"""`@endpoint` names an operation's serializers once, for both the view and the OpenAPI schema."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from drf_spectacular.utils import extend_schema
from rest_framework.serializers import Serializer

from apps.api.serializers.common import list_of

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Endpoint(NamedTuple):
    """What `View.read` and `View.respond` go by."""

    body: type[Serializer[Any]] | None
    response: type[Serializer[Any]] | None
    status: int
    many: bool
    paged: bool


def endpoint(
    operation_id: str,
    response: type[Serializer[Any]] | None = None,
    *,
    many: bool = False,
    paged: bool = False,
    body: type[Serializer[Any]] | None = None,
    status: int = 200,
    **schema: Any,
) -> Callable[[Handler], Handler]:
    """Declares a view's method. Its docstring is public: a summary, then any description.

    With `many` the answer is `{"results": […]}`, and with `paged` one page of that. With no `response`
    it is a 204. Other keywords go to drf-spectacular's `extend_schema`, and win over what is derived.
    """
    if response and (many or paged):
        response = type(list_of(response, paged=paged))

    def declare(handler: Handler) -> Handler:
        handler.endpoint = Endpoint(body, response, status, many, paged)  # type: ignore[attr-defined]
        summary, _, description = inspect.cleandoc(handler.__doc__ or "").partition("\n\n")
        derived: dict[str, Any] = {
            "summary": summary.removesuffix("."),
            "description": description.strip(),
            "request": body,
            "responses": {status: response} if response else {204: None},
        }
        return extend_schema(operation_id, **derived | schema)(handler)

    return declare
