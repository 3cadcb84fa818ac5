"""The table in which many files are described at once."""

from apiflask import APIBlueprint
from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext
from sqlalchemy.orm import Session

from core.errors import AkhbarError, ConflictError
from store import access
from store.archive import describing
from store.catalogue import documents
from store.catalogue.details import DETAILS
from web.context import database, filters, page_number, viewer
from web.forms import changed_details
from web.templating import with_query

blueprint = APIBlueprint("details", __name__, enable_openapi=False)
FILES_A_PAGE = 50


def _matching(session: Session) -> list[str]:
    access.require_uploader(viewer())
    return describing.matching_ids(session, viewer(), filters(), "incomplete" in request.args)


@blueprint.get("/details")
def table() -> str:
    """Show the files that pass the filters, each with its masthead and its details."""
    with database().read() as session:
        ids, start = _matching(session), (page_number() - 1) * FILES_A_PAGE
        return render_template(
            "archive/details.html",
            rows=describing.rows_of(session, ids[start : start + FILES_A_PAGE]),
            labels=documents.labels_in_use(session, viewer()),
            total=len(ids),
            list_key=describing.key_of(ids),
            is_cut_short=len(ids) == describing.MAX_FILES,
            paging=(page_number(), len(ids), FILES_A_PAGE),
        )


@blueprint.post("/details")
def save() -> ResponseReturnValue:
    """Save the details typed for all ticked files. A change in a file's own row takes precedence."""
    access.require_uploader(viewer())
    form, chosen = request.form, request.form.getlist("ticked")
    common = {name: value for name in DETAILS if (value := form.get(name, "").strip())}
    with database().read() as session:
        if "every" in form:
            chosen = _matching(session)
            if describing.key_of(chosen) != form["every"]:
                raise ConflictError(
                    "The list of files has changed. Reload the page, and try again."
                )
        if common and not chosen:
            raise AkhbarError("Tick the files that are to get these details.")
    typed = {one: fields for one in form.getlist("file") if (fields := changed_details(f"{one}."))}
    if count := describing.describe_many(database(), viewer(), chosen, common, typed):
        flash(ngettext("%(num)d file has been changed.", "%(num)d files have been changed.", count))
    else:
        flash(gettext("Nothing was changed."))
    return redirect(with_query(url_for(".table")), 303)
