"""Support for forms. Scripts send them in the background, so that a failure loses nothing typed."""

from urllib.parse import urlsplit

import regex
from flask import Flask, Response, jsonify, request

from store.catalogue.details import DETAILS

_LOCAL_PATH = regex.compile(r"/(?![/\\])[^\s\\\p{C}]*")


def wants_json() -> bool:
    """Return whether one of the portal's scripts made the request."""
    return request.accept_mimetypes.best == "application/json"


def local_path(address: str | None) -> str | None:
    """Return the address if it is a path on this site, which is safe to redirect to."""
    return address if address and _LOCAL_PATH.fullmatch(address) else None


def page_of_form() -> str | None:
    """Return the path and query of the page on this site that the request was sent from."""
    origin, _, rest = (request.referrer or "").partition("://")[2].partition("/")
    if origin != request.host:
        return None
    parts = urlsplit(f"//{origin}/{rest}")
    return local_path(f"{parts.path}?{parts.query}".removesuffix("?"))


def _redirect_as_json(response: Response) -> Response:
    """Give a script a redirect's address as JSON.

    If the script followed the redirect itself, that request would use up the flashed message.
    """
    if request.method == "POST" and response.status_code in (302, 303) and wants_json():
        return jsonify(location=response.location)
    return response


def install(app: Flask) -> None:
    """Make every form's redirect one that scripts can follow."""
    app.after_request(_redirect_as_json)


def changed_details(prefix: str = "") -> dict[str, str]:
    """Return the details that the user changed in a form, by name.

    Each field has a hidden twin, `shown_NAME`, with the value that the form first showed.
    """
    form = request.form
    typed = {name: form[prefix + name] for name in DETAILS if prefix + name in form}
    return {name: text for name, text in typed.items() if text != form.get(f"{prefix}shown_{name}")}
