"""Bearer tokens."""

from apiflask import HTTPTokenAuth
from flask import Response, g, request

from store import accounts
from store.tables import User
from web import errors
from web.context import database

bearer = HTTPTokenAuth(
    description="Made by `akhbar token create NAME`, or on the portal's account page."
)


def refuse_token() -> Response:
    """Answer a request that has no valid token."""
    return errors.answer(401, "unauthorized", "The token is missing, wrong or revoked.")


bearer.error_processor(lambda _: refuse_token())


@bearer.verify_token
def user_of_token(token: str) -> User | None:
    """Return the owner of a valid token, and make them the request's viewer."""
    with database().read() as session:
        user = g.token_user = accounts.user_of_token(session, token or "")
    return user


def user_of_request() -> User | None:
    """Return what `user_of_token` does for the token in the request's Authorization header."""
    return user_of_token(request.authorization.token or "") if request.authorization else None
