"""The page on which a digest is edited and downloaded. The query names its source."""

from apiflask import APIBlueprint
from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.script.one_line import one_line
from store.catalogue.details import MAX_TEXT
from store.reports import digest_edits
from store.reports.digest_entries import gather
from web.context import database, public, viewer
from web.digest import files, wording
from web.searching.search_request import marked_words, requested_source
from web.templating import with_query

blueprint = APIBlueprint("digest", __name__, enable_openapi=False)


@blueprint.get("/digest")
@public
def show() -> ResponseReturnValue:
    """Show the digest as it will be downloaded."""
    source = requested_source()
    if source.after is not None and "after" not in request.args:
        # After one download nothing is new, and the other formats must still give the same.
        return redirect(with_query(after=str(source.after), new=None))
    with database().read() as session:
        digest = gather(session, viewer(), source)
    words = marked_words(source.search)
    return render_template("digest/page.html", digest=digest, wording=wording, words=words)


@blueprint.get("/digest/download")
@public
def download() -> Response:
    """Send the digest as a file. A browser may fetch a link unasked, so this changes nothing."""
    return files.download(requested_source(), request.args.get("format", "pdf"), is_report=False)


@blueprint.post("/digest/download")
def report() -> Response:
    """Send the digest as a file, and take its topic's stories as reported."""
    return files.download(requested_source(), request.args.get("format", "pdf"), is_report=True)


@blueprint.post("/digest")
def edit() -> ResponseReturnValue:
    """Make the changes that the form has fields for. Sending a form twice does no more than once."""
    form, key = request.form, requested_source().key
    entry = one_line(form.get("entry", ""))
    with database().write() as session:
        if "afresh" in form:
            digest_edits.forget(session, viewer(), key)
            return redirect(with_query(url_for("digest.show")), 303)
        with digest_edits.editing(session, viewer(), key) as edits:
            if "heading" in form:
                edits.title = one_line(form["heading"])[:MAX_TEXT]
            if "order" in form:
                edits.order = one_line(form["order"]).split()
            if "note" in form:
                edits.notes[entry] = "\n".join(map(one_line, form["note"].splitlines())).strip()
            if "drop" in form:
                edits.dropped.add(entry)
            if "restore" in form:
                edits.dropped.difference_update(entry.split())
            if "apart" in form:
                edits.apart.add(entry)
    return redirect(with_query(url_for("digest.show")), 303)
