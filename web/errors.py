"""The one place that turns errors into answers: JSON for programs, a page for people."""

import logging

from apiflask import APIFlask, HTTPError
from flask import Response, jsonify, make_response, render_template, request
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from core.errors import AkhbarError
from core.intake.limits import MAX_BYTES
from web.translation import translated

log = logging.getLogger(__name__)
STATUS = {"not_found": 404, "conflict": 409, "too_large": 413, "throttled": 429}


def status_of(error: AkhbarError) -> int:
    return STATUS.get(error.code, 422)


def answer(status: int, code: str, message: str) -> Response:
    is_api = request.path.startswith(("/api/", "/healthz", "/metrics"))
    if is_api or request.accept_mimetypes.best == "application/json":
        return make_response(
            jsonify(error={"code": code, "message": message if is_api else translated(message)}),
            status,
        )
    return make_response(render_template("error.html", message=message), status)


def _http(error: HTTPException) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        return answer(
            413, "too_large", f"The request is too large. An upload may hold {MAX_BYTES >> 30} GiB."
        )
    response = answer(
        error.code or 500, error.name.lower().replace(" ", "_"), error.description or error.name
    )
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response


def _api(error: HTTPError) -> Response:
    """APIFlask's errors, which come from validation."""
    found = error.detail.values() if isinstance(error.detail, dict) else []
    problems = [
        f"{name}: {' '.join(map(str, texts))}"
        for fields in found
        for name, texts in (fields.items() if isinstance(fields, dict) else [("body", fields)])
    ]
    return answer(error.status_code, "invalid_request", " ".join(problems) or str(error.message))


def _unavailable(error: Exception) -> Response:
    log.warning("%s %s: %s", request.method, request.path, error)
    return answer(
        503,
        "unavailable",
        "The database is unavailable or the disk is full. Nothing was changed; try again soon.",
    )


def install(app: APIFlask) -> None:
    app.error_callback = _api
    app.register_error_handler(HTTPException, _http)
    app.register_error_handler(
        AkhbarError, lambda error: answer(status_of(error), error.code, str(error))
    )
    for kind in (OperationalError, PoolTimeoutError, OSError):
        app.register_error_handler(kind, _unavailable)
