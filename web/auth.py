"""Logging in, the first admin, and a user's own account."""

import regex
from apiflask import APIBlueprint
from flask import (
    Flask,
    flash,
    g,
    make_response,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user

from core.errors import AkhbarError
from store import accounts
from store.tables import User
from web import errors
from web.context import database, viewer
from web.translation import LANGUAGES

blueprint = APIBlueprint("auth", __name__, enable_openapi=False)
# Every other page needs a login. The API and the metrics check a token themselves.
_OPEN = ("static", "auth.log_in", "auth.set_up", "auth.set_language")
_LOCAL_PATH = regex.compile(r"/(?![/\\])[^\s\\\p{C}]*")


class _Login(UserMixin):
    def __init__(self, user: User) -> None:
        self.user, self.id = user, user.session_key


def _load(key: str) -> _Login | None:
    with database().read() as db:
        user = accounts.user_of_session(db, key)
    return _Login(user) if user else None


def _require_login() -> ResponseReturnValue | None:
    if request.endpoint in (None, "static") or request.blueprint in (
        "api",
        "openapi",
        "monitoring",
    ):
        return None
    # Templates read this, so that an error page never needs the database.
    g.user = current_user.user if current_user.is_authenticated else None
    if g.user or request.endpoint in _OPEN:
        return None
    if request.accept_mimetypes.best == "application/json":
        return errors.answer(401, "unauthorized", "Your session has ended. Log in again.")
    return redirect(
        url_for(
            "auth.log_in", next=request.full_path.rstrip("?") if request.method == "GET" else None
        )
    )


def install(app: Flask) -> None:
    LoginManager(app, add_context_processor=False).user_loader(_load)
    # Ahead of the CSRF check, which reads the whole of a stranger's upload.
    app.before_request_funcs[None].insert(0, _require_login)


def _onwards() -> ResponseReturnValue:
    target = request.args.get("next", "")
    return redirect(target if _LOCAL_PATH.fullmatch(target) else url_for("documents.index"))


def _start_session(user: User) -> ResponseReturnValue:
    session.clear()
    session.permanent = True
    login_user(_Login(user))
    return _onwards()


@blueprint.route("/login", methods=["GET", "POST"])
def log_in() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("login.html")
    user = accounts.log_in(
        database(), request.form["name"], request.form["password"], request.remote_addr or ""
    )
    return (
        _start_session(user)
        if user
        else (render_template("login.html", problem="The name or the password is wrong."), 401)
    )


@blueprint.post("/logout")
def log_out() -> ResponseReturnValue:
    with database().write() as db:
        accounts.end_sessions(db.get_one(User, viewer().id))
    session.clear()
    return redirect(url_for("auth.log_in"))


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
def set_up(token: str) -> ResponseReturnValue:
    with database().read() as db:
        accounts.check_setup_token(db, token)
    if request.method == "GET":
        return render_template("login.html", first=True)
    try:
        with database().write() as db:
            user = accounts.create_first_admin(
                db, token, request.form["name"], request.form["password"]
            )
    except AkhbarError as error:
        return render_template("login.html", first=True, problem=str(error)), errors.status_of(
            error
        )
    return _start_session(user)


@blueprint.get("/language/<code>")
def set_language(code: str) -> ResponseReturnValue:
    response = make_response(_onwards())
    chosen = code if code in LANGUAGES else LANGUAGES[0]
    response.set_cookie(
        "language",
        chosen,
        max_age=400 * 86400,
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


@blueprint.get("/account")
def account(new_token: str | None = None) -> ResponseReturnValue:
    with database().read() as db:
        users = accounts.all_users(db) if viewer().is_admin else []
        return render_template(
            "account.html",
            tokens=accounts.tokens_visible_to(db, viewer()),
            users=users,
            new_token=new_token,
        )


@blueprint.post("/account/tokens")
def create_token() -> ResponseReturnValue:
    with database().write() as db:
        owner = (
            accounts.user_named(db, request.form.get("name", viewer().name))
            if viewer().is_admin
            else viewer()
        )
        token = accounts.create_token(db, owner)
    return account(token)


@blueprint.post("/account/tokens/<int:token_id>/revoke")
def revoke_token(token_id: int) -> ResponseReturnValue:
    with database().write() as db:
        accounts.revoke_token(db, token_id, viewer())
    return redirect(url_for("auth.account"))


@blueprint.post("/account/password")
def change_password() -> ResponseReturnValue:
    if not accounts.log_in(
        database(), viewer().name, request.form["old"], request.remote_addr or ""
    ):
        raise AkhbarError("The present password is wrong.")
    with database().write() as db:
        accounts.set_password(user := db.get_one(User, viewer().id), request.form["password"])
    login_user(_Login(user))
    flash("The password has been changed.")
    return redirect(url_for("auth.account"))
