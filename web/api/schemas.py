"""The shapes of the API's requests and answers."""

from apiflask import Schema
from apiflask.fields import Date, Dict, File, Float, Integer, List, Nested, String
from apiflask.validators import Length, OneOf, Range
from marshmallow import EXCLUDE

from core.export import FORMATS
from core.options import CHARACTER_MODELS, LAYOUTS, LINE_MODELS, MAX_SENTENCES
from store.details import MAX_TEXT
from store.tables import Status
from web.context import MAX_PAGE, PER_PAGE

_STATUSES = [status.value for status in Status]


def _text(description: str, allow_none: bool = False) -> String:
    return String(
        validate=Length(max=MAX_TEXT), metadata={"description": description}, allow_none=allow_none
    )


class Reason(Schema):
    code = String(required=True)
    message = String(required=True)


class Problem(Schema):
    error = Nested(Reason, required=True)


class Upload(Schema):
    file = File(required=True, metadata={"description": "An image or a PDF."})
    title = _text("The paper's name.")
    date = _text("YYYY-MM-DD. Without it, the masthead's date is used.")
    collection = _text("Documents of one collection share a learnt model.")
    batch = _text("The id of one of your batches.")
    layout = String(load_default="page", validate=OneOf(LAYOUTS))
    model = String(
        validate=OneOf(LINE_MODELS + CHARACTER_MODELS),
        metadata={"description": "By default `print`, or `devanagari` for the layout `character`."},
    )
    ratio = Float(
        validate=Range(0, 1, min_inclusive=False),
        metadata={"description": "The share of sentences in a summary: 0.25 by default."},
    )
    sentences = Integer(
        validate=Range(1, MAX_SENTENCES), metadata={"description": "Or their number."}
    )


class Changes(Schema):
    title = _text("The paper's name.", allow_none=True)
    date = _text("YYYY-MM-DD.", allow_none=True)
    collection = _text("The collection.", allow_none=True)


class Paging(Schema):
    class Meta:
        unknown = EXCLUDE

    page = Integer(load_default=1, validate=Range(1, MAX_PAGE))
    per_page = Integer(load_default=PER_PAGE, validate=Range(1, 200))


class Filtering(Paging):
    batch = _text("A batch's id.")
    title = _text("The paper's name, exactly.")
    collection = _text("The collection, exactly.")
    date_from = Date()
    date_to = Date()


class DocumentQuery(Filtering):
    status = String(validate=OneOf(_STATUSES))
    sha256 = _text("Your own documents with this content.")


class SearchQuery(Filtering):
    q = String(
        required=True,
        metadata={
            "description": "Words, and phrases in double quotes. Latin letters also match by sound."
        },
    )


class ExportQuery(Schema):
    format = String(load_default="json", validate=OneOf(list(FORMATS)))


class ResultQuery(ExportQuery):
    page = Integer(validate=Range(1, MAX_PAGE), metadata={"description": "Only this page."})


class PageStatus(Schema):
    number = Integer()
    stage = String(metadata={"description": "preprocess, segment, recognize or done."})
    status = String(metadata={"description": "queued, running, done, failed or cancelled."})
    error = String(allow_none=True)
    notice = String(
        allow_none=True, metadata={"description": "Why a page is empty or untrustworthy."}
    )


class Document(Schema):
    id = String(required=True)
    status = String(required=True, validate=OneOf(_STATUSES))
    filename = String()
    sha256 = String(attribute="file_id")
    page_count = Integer()
    title = String(allow_none=True)
    date = String(allow_none=True)
    collection = String(allow_none=True)
    batch = String(attribute="batch_id", allow_none=True)
    layout = String()
    model = String()
    ratio = Float(allow_none=True)
    sentences = Integer(allow_none=True)
    created_at = Float(metadata={"description": "Seconds since 1970."})
    finished_at = Float(allow_none=True)


class DocumentStatus(Document):
    pages = List(Nested(PageStatus))
    error = String(allow_none=True, metadata={"description": "The first failure."})
    waiting_for = String(
        allow_none=True, metadata={"description": "Set when nothing is running that could read it."}
    )


class Paged(Schema):
    total = Integer()
    page = Integer()
    per_page = Integer()


class Documents(Paged):
    documents = List(Nested(Document))


class NewBatch(Schema):
    name = _text("Shown in the portal.")


class Batch(Schema):
    id = String()
    name = String()
    created_at = Float()
    documents = Dict(
        keys=String(), values=Integer(), metadata={"description": "How many have each status."}
    )
    pages = Integer()
    pages_finished = Integer()
    seconds_left = Integer(
        allow_none=True, metadata={"description": "An estimate; null until pages are being read."}
    )


class Batches(Paged):
    batches = List(Nested(Batch))


class Hit(Schema):
    document_id = String(attribute="document.id")
    filename = String(attribute="document.filename")
    title = String(attribute="document.title", allow_none=True)
    date = String(attribute="document.date", allow_none=True)
    article_id = String(attribute="article.id")
    page = Integer(attribute="article.page")
    headline = String(attribute="article.headline", allow_none=True)
    summary = List(String(), attribute="article.summary")
    snippet = String(metadata={"description": "Plain text."})
    highlights = List(
        List(Integer()),
        metadata={"description": "Start and end of each match in the snippet, in code points."},
    )


class Hits(Paged):
    hits = List(Nested(Hit))
