"""Refuse a parameter that an API route would ignore, as a mistyped filter would return everything."""

from collections.abc import Iterable, Sequence

from flask import Flask, current_app, request
from marshmallow import Schema
from marshmallow.fields import List

from core.errors import AkhbarError
from web.api.tokens import user_of_request

# These are pages for browsers, not operations.
_NOT_OPERATIONS = (None, "api.docs", "openapi.spec")


def _check_request() -> None:
    is_operation = request.path.startswith("/api/") and request.endpoint not in _NOT_OPERATIONS
    if not is_operation or request.method == "OPTIONS":
        return
    # APIFlask notes here the schemas that a view's decorators name.
    declared = getattr(current_app.view_functions[str(request.endpoint)], "_spec", {})
    queries = [schema for schema, location in declared.get("args", ()) if location == "query"]
    _check_names([name for name, _ in request.args.items(multi=True)], queries)
    # A JSON body is checked by its schema, and a stranger's form is never read.
    has_form = declared.get("content_type") == "multipart/form-data"
    if has_form and user_of_request():
        parts = (*request.form.items(multi=True), *request.files.items(multi=True))
        _check_names([name for name, _ in parts], [declared["body"]])


def _check_names(given: Sequence[str], schemas: Iterable[Schema]) -> None:
    known = {
        field.data_key or name: field for one in schemas for name, field in one.load_fields.items()
    }
    for place, name in enumerate(given):
        if name not in known:
            raise AkhbarError(
                "There is no parameter '%(name)s'. This takes: %(known)s.",
                name=name,
                known=", ".join(sorted(known)) or "none",
            )
        if name in given[:place] and not isinstance(known[name], List):
            raise AkhbarError("The parameter '%(name)s' is given more than once.", name=name)


def install(app: Flask) -> None:
    """Check the parameters of every route under /api, including those that take none."""
    app.before_request(_check_request)
