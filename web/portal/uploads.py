"""The upload form's answers."""

import io
from collections.abc import Sequence
from importlib import resources
from typing import IO

from apiflask import APIBlueprint
from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from core.errors import AkhbarError, UnreadableFileError
from core.options import DEFAULT_RATIO, Length, Mode
from store import documents
from store.details import Details
from store.documents import Upload
from web.context import database, viewer
from web.portal.documents import index

blueprint = APIBlueprint("uploads", __name__, enable_openapi=False)


@blueprint.post("/")
def upload() -> ResponseReturnValue:
    files = [
        (file.stream, file.filename) for file in request.files.getlist("file") if file.filename
    ]
    if not files:
        raise AkhbarError("Choose at least one file.")
    return _accept(files)


@blueprint.post("/sample")
def sample() -> ResponseReturnValue:
    return _accept(
        [
            (
                io.BytesIO(resources.files("web").joinpath("static/sample.png").read_bytes()),
                "नमूना.png",
            )
        ]
    )


def _accept(files: Sequence[tuple[IO[bytes], str]]) -> ResponseReturnValue:
    form = request.form
    details = Details.clean(form.get("title"), form.get("date"), form.get("collection"))
    length = Length(form.get("percent", 100 * DEFAULT_RATIO, type=float) / 100)
    mode = Mode.of(form.get("layout", "page"), form.get("model"))
    batch_id = None
    if len(files) > 1:
        with database().write() as session:
            batch_id = documents.create_batch(
                session, viewer(), details.title or f"{files[0][1]}, …"
            ).id
    accepted, refused = [], []
    for file, name in files:
        try:
            one = Upload(file, name, details, mode, length, batch_id, interactive=True)
            accepted.append(documents.accept(database(), viewer(), one))
        except UnreadableFileError as error:
            refused.append((name, str(error)))
    if refused:
        return index(refused, len(accepted)), 200 if accepted else 422
    return redirect(
        url_for("documents.index", batch=batch_id)
        if batch_id
        else url_for("results.show", document_id=accepted[0].id),
        303,
    )
