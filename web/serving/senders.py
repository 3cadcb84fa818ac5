"""Find out who sent a request, before the application sees it."""

import logging
from dataclasses import dataclass

from flask import Flask
from flask_login import current_user

from web.api.tokens import user_of_request

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sender:
    """A user, or else the address of someone who is not logged in."""

    user_id: int | None = None
    address: str | None = None

    @property
    def is_visitor(self) -> bool:
        return self.user_id is None


def user_id_of(app: Flask, authorization: str | None, cookie: str | None) -> int | None:
    """Return the id of the user whose valid token or cookie is in these headers, if any."""
    given = {"Authorization": authorization, "Cookie": cookie}
    if not (headers := {name: value for name, value in given.items() if value}):
        return None
    try:
        with app.test_request_context(headers=headers):
            if user := user_of_request():
                return user.id
            return int(current_user.user.id) if current_user.is_authenticated else None
    except Exception as error:
        # The application will meet the same error when it checks the login, and will report it.
        log.warning("cannot check the sender of a request: %s", error)
        return None
