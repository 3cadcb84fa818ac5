"""The page on which a digest is edited and downloaded. The query names its sources."""

from apiflask import APIBlueprint
from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from store.reports.digest_entries import gather, key_of
from store.reports.kept_digests import asks_for_new
from web.context import database, public, viewer
from web.digest import files, wording
from web.digest.editing import apply_form
from web.searching.search_request import marked_words, requested_shown, requested_sources
from web.templating import with_query

blueprint = APIBlueprint("digest", __name__, enable_openapi=False)


@blueprint.get("/digest")
@public
def show() -> ResponseReturnValue:
    """Show the digest as it will be downloaded."""
    sources = requested_sources()
    if asks_for_new(sources) and "after" not in request.args:
        # After one download nothing is new, and the other formats must still give the same.
        after = [str(source.after) for source in sources]
        return redirect(with_query(after=after, new=None, again=None))
    with database().read() as session:
        digest = gather(session, viewer(), sources)
    return render_template(
        "digest/page.html",
        digest=digest,
        usual_title=wording.title(sources),
        download=url_for("digest.download"),
        uses_up=asks_for_new(sources),
        words=[marked_words(source.search) for source in sources],
        wording=wording.PageWording(digest),
    )


@blueprint.get("/digest/download")
@public
def download() -> Response:
    """Send the digest as a file. A browser may fetch a link unasked, so this changes nothing."""
    return _file(may_use_up=False)


@blueprint.post("/digest/download")
def report() -> Response:
    """Send the digest as a file. If it is one of new stories, they are new no longer."""
    return _file(may_use_up=True)


def _file(may_use_up: bool) -> Response:
    format_name = request.args.get("format", "pdf")
    return files.digest(requested_sources(), format_name, may_use_up, requested_shown())


@blueprint.post("/digest")
def edit() -> ResponseReturnValue:
    """Change the digest."""
    key = key_of(requested_sources())
    with database().write() as session:
        apply_form(session, viewer(), key)
    return redirect(with_query(url_for("digest.show")), 303)
