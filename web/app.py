"""The application factory."""

import datetime
from importlib.metadata import version

from apiflask import APIFlask
from flask import Flask

from core.intake.limits import MAX_BYTES
from store import accounts
from store.database import Database
from web import api, errors, forms, monitoring, reference, security, templating, translation
from web.api import archive as archive_api
from web.api import parameters, schemas
from web.archive import browse, collections, details, stories
from web.coverage import views as coverage
from web.digest import briefings
from web.digest import views as digest
from web.portal import batches, documents, pictures, results, uploads
from web.review import desk, learning, queue
from web.searching import search, topics
from web.users import account, admin, auth

# A request may hold the largest file, and a megabyte for the rest of its form.
MAX_REQUEST = MAX_BYTES + (1 << 20)
# The most fields that a form may have beside its files.
MAX_FORM_FIELDS = 50
# The modules that have a blueprint.
AREAS = (
    account,
    admin,
    api,
    archive_api,
    auth,
    batches,
    briefings,
    browse,
    collections,
    coverage,
    desk,
    details,
    digest,
    documents,
    learning,
    monitoring,
    pictures,
    queue,
    results,
    search,
    stories,
    topics,
    uploads,
)


def create_app(database: Database, cookie_key: str | None = None) -> Flask:
    """Return the portal and the API over a database that has been migrated.

    If `cookie_key` is given, no connection is opened, so this works while the database is down.
    """
    app = APIFlask(
        __name__,
        title="Akhbar",
        version=version("akhbar"),
        spec_path="/api/v1/openapi.json",
        docs_path=None,
        json_errors=False,
    )
    with database.read() as session:
        app.secret_key = cookie_key or accounts.cookie_key(session)
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST,
        MAX_FORM_PARTS=errors.MAX_FORM_FILES + MAX_FORM_FIELDS,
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
    reference.install(app)
    forms.install(app)
    errors.install(app)
    auth.install(app)
    parameters.install(app)
    for area in AREAS:
        app.register_blueprint(area.blueprint)
    # The API takes tokens and never cookies, so no other site can act through it.
    csrf.exempt(api.blueprint)
    return app
