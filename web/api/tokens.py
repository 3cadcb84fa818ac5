"""Bearer tokens."""

from apiflask import HTTPError, HTTPTokenAuth
from flask import Response, g

from store import accounts
from store.tables import User
from web import errors
from web.context import database

bearer = HTTPTokenAuth(
    description="Made by `akhbar token create NAME`, or on the portal's account page."
)


@bearer.error_processor
def _refuse(_: HTTPError) -> Response:
    return errors.answer(401, "unauthorized", "The token is missing, wrong or revoked.")


@bearer.verify_token
def user_of_token(token: str) -> User | None:
    """Return the owner of a valid token, and make them the request's viewer."""
    with database().read() as session:
        user = g.token_user = accounts.user_of_token(session, token or "")
    return user
