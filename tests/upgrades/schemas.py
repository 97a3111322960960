"""Finds what would break a client that was written against an earlier OpenAPI schema."""

import json

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

_METHODS = ("get", "put", "post", "patch", "delete", "head", "options")
_LEAST, _MOST = ("minimum", "minLength", "minItems"), ("maximum", "maxLength", "maxItems")
# An integer column's own range, which differs between the two databases.
_COLUMN_LIMITS = {limit for bits in (15, 31, 63) for limit in (2**bits - 1, -(2**bits))}


def present_schema():
    return json.loads(
        OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True), renderer_context={})
    )


def breaking_changes(old, new):
    return list(_Comparison(old, new).paths())


class _Comparison:
    def __init__(self, old, new):
        self._old, self._new = old, new

    def paths(self):
        for path, old in self._old["paths"].items():
            if (new := self._new["paths"].get(path)) is None:
                yield f"{path}: the path was removed"
                continue
            for method in (method for method in _METHODS if method in old):
                place = f"{method.upper()} {path}"
                if method in new:
                    yield from self._operation(place, old[method], new[method])
                else:
                    yield f"{place}: the operation was removed"

    def _operation(self, place, old, new):
        if old.get("operationId") != new.get("operationId"):
            yield f"{place}: the operation's id changed"
        if any(way not in (new.get("security") or [{}]) for way in old.get("security") or [{}]):
            yield f"{place}: a way to authenticate was removed"
        yield from self._value(f"{place} parameters", _parameters(old), _parameters(new), True)
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield f"{place} body: it is newly required"
        yield from self._content(f"{place} body", old_body, new_body, True)
        for status, response in old["responses"].items():
            if status in new["responses"]:
                yield from self._content(f"{place} {status}", response, new["responses"][status], False)
            else:
                yield f"{place} {status}: the response was removed"

    def _content(self, place, old, new, is_input):
        for media, content in old.get("content", {}).items():
            if media in new.get("content", {}):
                schemas = content.get("schema", {}), new["content"][media].get("schema", {})
                yield from self._value(place, *schemas, is_input)
            else:
                yield f"{place}: {media} was removed"

    def _value(self, place, old, new, is_input, above=()):
        if (pair := (id(old), id(new))) in above:
            return  # a schema that holds itself
        above, old, new = (*above, pair), _flat(old, self._old), _flat(new, self._new)
        if "oneOf" in old or "oneOf" in new:
            for before in old.get("oneOf", [old]):
                tries = (
                    list(self._value(place, before, after, is_input, above))
                    for after in new.get("oneOf", [new])
                )
                yield from min(tries, key=len)
            return
        if old.get("type") != new.get("type") or old.get("format") not in (new.get("format"), None, "int64"):
            yield f"{place}: the type changed"
            return
        if "enum" in new:
            yield from (
                f"{place}: the value {gone!r} was removed"
                for gone in old.get("enum", [])
                if gone not in new["enum"]
            )
        yield from (f"{place}: {loss}" for loss in (_input_losses if is_input else _output_losses)(old, new))
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self._value(f"{place}.{name}", field, new["properties"][name], is_input, above)
            else:
                yield f"{place}.{name}: the field was removed"
        for key in ("items", "additionalProperties"):
            if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
                yield from self._value(f"{place}[]", old[key], new[key], is_input, above)


def _input_losses(old, new):
    yield from (
        f"{name} is newly required" for name in new.get("required", []) if name not in old.get("required", [])
    )
    if old.get("nullable") and not new.get("nullable"):
        yield "null is no longer taken"
    if "enum" in new and "enum" not in old:
        yield "only listed values are now taken"
    for limit in (*_LEAST, *_MOST):
        tighter = max if limit in _LEAST else min
        if (
            limit in new
            and new[limit] not in _COLUMN_LIMITS
            and (limit not in old or tighter(old[limit], new[limit]) != old[limit])
        ):
            yield f"{limit} is tighter"


def _output_losses(old, new):
    kept = [name for name in old.get("required", []) if name in new.get("properties", {})]
    yield from (f"{name} may now be missing" for name in kept if name not in new.get("required", []))
    if new.get("nullable") and not old.get("nullable"):
        yield "it may now be null"


def _parameters(operation):
    """As one object, so that the rules for a body's fields hold for them too."""
    named = {f"{found['in']}:{found['name']}": found for found in operation.get("parameters", [])}
    return {
        "properties": {name: found.get("schema", {}) for name, found in named.items()},
        "required": [name for name, found in named.items() if found.get("required")],
    }


def _flat(schema, document):
    """Without references, whose names are free to change, and with a choice of enums as one enum."""
    if "$ref" in schema:
        return _flat(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document)
    flat = {"oneOf" if key == "anyOf" else key: value for key, value in schema.items() if key != "allOf"}
    for part in (_flat(part, document) for part in schema.get("allOf", [])):
        joined = {
            "properties": part.get("properties", {}) | flat.get("properties", {}),
            "required": part.get("required", []) + flat.get("required", []),
        }
        flat = part | flat | joined
    choices = [_flat(choice, document) for choice in flat.get("oneOf", [])]
    if choices and all("enum" in choice for choice in choices):
        del flat["oneOf"]
        return choices[0] | flat | {"enum": [value for choice in choices for value in choice["enum"]]}
    return flat
