"""Bearer tokens."""

from apiflask import HTTPTokenAuth
from flask import g

from core.store import accounts
from core.store.tables import User
from web.context import database

bearer = HTTPTokenAuth(
    description="Made by `akhbar token create NAME`, or on the portal's account page."
)


@bearer.verify_token
def _verify(token: str) -> User | None:
    with database().read() as session:
        user = g.token_user = accounts.user_of_token(session, token or "")
    return user
