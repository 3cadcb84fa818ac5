"""The application factory."""

import datetime
from importlib.metadata import version

from apiflask import APIFlask
from flask import Flask

from core.intake.limits import MAX_BYTES
from store import accounts
from store.database import Database
from web import (
    admin,
    api,
    auth,
    errors,
    monitoring,
    review,
    search,
    security,
    templating,
    translation,
)
from web.api import schemas
from web.portal import batches, documents, pictures, results, uploads

# The largest file, and room for the form round it.
MAX_REQUEST = MAX_BYTES + (1 << 20)
AREAS = (
    admin,
    api,
    auth,
    batches,
    documents,
    monitoring,
    pictures,
    results,
    review,
    search,
    uploads,
)


def create_app(database: Database) -> Flask:
    app = APIFlask(
        __name__,
        title="Akhbar",
        version=version("akhbar"),
        spec_path="/api/v1/openapi.json",
        docs_path=None,
        json_errors=False,
    )
    with database.read() as session:
        app.secret_key = accounts.cookie_key(session)
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST,
        MAX_FORM_PARTS=2000,
        PERMANENT_SESSION_LIFETIME=datetime.timedelta(days=14),
        VALIDATION_ERROR_SCHEMA=schemas.Problem,
        HTTP_ERROR_SCHEMA=schemas.Problem,
        AUTO_SERVERS=False,
    )
    app.json.ensure_ascii = False  # type: ignore[attr-defined]
    app.extensions["database"] = database
    csrf = security.install(app)
    translation.install(app)
    templating.install(app)
    errors.install(app)
    auth.install(app)
    for area in AREAS:
        app.register_blueprint(area.blueprint)
    # The API takes tokens and never cookies, so no other site can act through it.
    csrf.exempt(api.blueprint)
    return app
