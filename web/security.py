"""Headers, cookies and CSRF protection."""

from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf import CSRFProtect

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# No JSON body comes near this, in bytes; only uploads may be larger.
MAX_BODY = 1 << 20
# IIIF viewers run on other sites. Under "*" a browser shows them no answer that a cookie obtained.
_FOR_OTHER_SITES = ("archive_api", "pictures")


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        """Browsers drop a Secure cookie that comes over plain HTTP, as it does on a local network."""
        return request.is_secure


def _limit_body() -> None:
    if (
        request.endpoint not in ("uploads.upload", "api.upload", "api.mend")
        or request.mimetype != "multipart/form-data"
    ):
        request.max_content_length = MAX_BODY


def _add_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    if request.blueprint in _FOR_OTHER_SITES:
        response.headers["Access-Control-Allow-Origin"] = "*"
        response.headers["Access-Control-Allow-Headers"] = "Authorization"
    return response


def install(app: Flask) -> CSRFProtect:
    app.config.update(
        SESSION_COOKIE_NAME="akhbar",
        SESSION_COOKIE_HTTPONLY=True,
        SESSION_COOKIE_SAMESITE="Lax",
        # A poll that is answered late would otherwise bring back an older cookie.
        SESSION_REFRESH_EACH_REQUEST=False,
        # A reviewer's page stays open all day.
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.session_interface = _Cookies()
    app.before_request(_limit_body)
    app.after_request(_add_headers)
    return CSRFProtect(app)
