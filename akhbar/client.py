"""A client for the HTTP API. It loads no other part of Akhbar."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar
from urllib.parse import quote

if TYPE_CHECKING:
    import httpx

DEFAULT_URL = "http://127.0.0.1:8000"
_OUTAGE_STATUSES = (0, 502, 503, 504, 507)
# These can be changed on a document that is already there.
_CHANGEABLE = ("title", "date", "collection", "edition", "first_page", "batch")
T = TypeVar("T")


class ApiError(Exception):
    """A refused request. `status` is the HTTP status, or 0 if the server could not be reached."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code

    @property
    def is_outage(self) -> bool:
        """Whether the server is away, so that the same request may succeed later."""
        return self.status in _OUTAGE_STATUSES


@dataclass(frozen=True)
class DocumentStatus:
    """Where a document stands on the server."""

    id: str
    status: str
    filename: str
    page_count: int
    error: str | None = None
    batch: str | None = None
    # `submit` found the same content on the server, and did not upload it again.
    already_sent: bool = False

    @property
    def finished(self) -> bool:
        return self.status not in ("queued", "running")

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{field.name: data[field.name] for field in fields(cls) if field.name in data})


@dataclass(frozen=True)
class Report:
    """A digest's file, with how many entries it has and how many matches it lacks."""

    content: bytes
    entries: int
    # Matches that it had no room for, and those that a filter left out for having no date or paper.
    left_out: int
    undated: int
    untitled: int
    # Documents that are not wholly read, and may hold more.
    unread: int


class Client:
    """A connection that threads may share. `url` and `token` default to AKHBAR_URL and AKHBAR_TOKEN."""

    def __init__(
        self, url: str | None = None, token: str | None = None, *, retries: int = 5
    ) -> None:
        # Imported here so that `akhbar read` starts without it.
        import httpx

        self.url = (url or os.environ.get("AKHBAR_URL") or DEFAULT_URL).rstrip("/")
        token = (token or os.environ.get("AKHBAR_TOKEN") or "").strip()
        if not token or not (token.isascii() and token.isprintable()):
            raise ApiError(
                401,
                "unauthorized",
                "Give a token, or set AKHBAR_TOKEN. `akhbar token create NAME` makes one.",
            )
        if not self.url.startswith(("http://", "https://")):
            raise ApiError(
                0, "unreachable", f"The address {self.url} must start with http:// or https://."
            )
        self._retries = retries
        self._content_locks = {f"{n:02x}": threading.Lock() for n in range(256)}
        self._http = httpx.Client(
            base_url=f"{self.url}/api/v1",
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx.Timeout(300, connect=5),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def submit(
        self,
        file: str | os.PathLike[str] | IO[bytes],
        *,
        name: str | None = None,
        title: str | None = None,
        date: str | None = None,
        collection: str | None = None,
        edition: str | None = None,
        first_page: int | None = None,
        batch: str | None = None,
        layout: str | None = None,
        model: str | None = None,
        language: str | None = None,
        ratio: float | None = None,
        sentences: int | None = None,
    ) -> DocumentStatus:
        """Upload a file.

        If you have already sent the same content to be read in the same way, it is not sent again.
        That document takes the details and the batch that are given, and is returned.
        """
        values = {
            "title": title,
            "date": date,
            "collection": collection,
            "edition": edition,
            "first_page": first_page,
            "batch": batch,
            "layout": layout,
            "model": model,
            "language": None if language == "auto" else language,
            "ratio": ratio,
            "sentences": sentences,
        }
        given = {key: value for key, value in values.items() if value is not None}
        if isinstance(file, str | os.PathLike):
            with Path(file).open("rb") as opened:
                return self._submit(opened, name or Path(file).name, given)
        return self._submit(file, name or "document", given)

    def _submit(self, file: IO[bytes], name: str, given: dict[str, Any]) -> DocumentStatus:
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        upload = {"file": (name.encode(errors="replace").decode(), file)}

        def send_if_missing() -> dict[str, Any]:
            # Asked again on each try, since an upload whose answer was lost may have been stored.
            found = self._send("GET", "/documents", params={"sha256": digest}).json()["documents"]
            known = next((each for each in found if _reading_of(each) == _reading_of(given)), None)
            if known is None:
                form = {key: str(value) for key, value in given.items()}
                return dict(self._send("POST", "/documents", data=form, files=upload).json())
            if changes := {key: given[key] for key in _CHANGEABLE if key in given}:
                known = self._send("PATCH", _path(known["id"]), json=changes).json()
            return {**known, "already_sent": True}

        # Copies of one file take turns, or two threads would each find it missing.
        with self._content_locks[digest[:2]]:
            return DocumentStatus.from_json(self._retrying(send_if_missing))

    def status(self, document_id: str) -> DocumentStatus:
        return DocumentStatus.from_json(self._get(_path(document_id)).json())

    def wait(self, document_id: str, timeout: float | None = None) -> DocumentStatus:
        """Poll until the document is done, partial, failed or cancelled."""
        started, pause = time.monotonic(), 0.1
        while not (status := self.status(document_id)).finished:
            if timeout is not None and time.monotonic() - started > timeout:
                raise TimeoutError(f"The document is still {status.status} after {timeout} s.")
            time.sleep(pause := min(pause * 1.3, 2))
        return status

    def result(self, document_id: str) -> dict[str, Any]:
        return dict(self._get(f"{_path(document_id)}/result", format="json").json())

    def export(self, document_id: str, format: str, page: int | None = None) -> bytes:
        return self._get(f"{_path(document_id)}/result", format=format, page=page).content

    def documents(self, **filters: str) -> Iterator[DocumentStatus]:
        """Yield the newest first. Filter by status, batch, title, collection, date_from or date_to."""
        page = 1
        while found := self._get("/documents", page=page, per_page=200, **filters).json()[
            "documents"
        ]:
            yield from map(DocumentStatus.from_json, found)
            page += 1

    def search(self, query: str, **filters: str | int) -> list[dict[str, Any]]:
        """Return one page of hits. `page` and `per_page` choose it."""
        return list(self._get("/search", q=query, **filters).json()["hits"])

    def digest(
        self, query: str | None = None, *, format: str = "pdf", **filters: str | int | None
    ) -> Report:
        """Return the clippings report of a query or a `topic`, as pdf, html or csv."""
        answer = self._get("/digest", q=query, format=format, **filters)
        names = "Entries", "Left-Out", "Undated", "Untitled", "Unread"
        counts = (int(answer.headers[f"Akhbar-{name}"]) for name in names)
        return Report(answer.content, *counts)

    def topics(self, name: str | None = None) -> list[dict[str, Any]]:
        """Return your topics, or the one with this name, each with how many stories are new."""
        return list(self._get("/topics", name=name).json()["topics"])

    def create_batch(self, name: str = "") -> str:
        return str(
            self._retrying(lambda: self._send("POST", "/batches", json={"name": name})).json()["id"]
        )

    def batch(self, batch_id: str) -> dict[str, Any]:
        """Return the batch's progress, with an estimate of the seconds left."""
        return dict(self._get(f"/batches/{quote(batch_id, safe='')}").json())

    def cancel(self, document_id: str) -> DocumentStatus:
        return DocumentStatus.from_json(self._send("POST", f"{_path(document_id)}/cancel").json())

    def retry(self, document_id: str) -> DocumentStatus:
        return DocumentStatus.from_json(self._send("POST", f"{_path(document_id)}/retry").json())

    def delete(self, document_id: str) -> None:
        self._send("DELETE", _path(document_id))

    def _get(self, path: str, **query: object) -> "httpx.Response":
        given = {key: value for key, value in query.items() if value is not None}
        return self._retrying(lambda: self._send("GET", path, params=given))

    def _retrying(self, action: Callable[[], T]) -> T:
        for attempt in range(self._retries):
            try:
                return action()
            except ApiError as error:
                if not error.is_outage:
                    raise
                time.sleep(0.5 * 2**attempt)
        return action()

    def _send(self, method: str, path: str, **request: Any) -> "httpx.Response":  # noqa: ANN401
        import httpx

        try:
            response = self._http.request(method, path, **request)
        except httpx.TransportError as error:
            raise ApiError(0, "unreachable", f"Cannot reach {self.url}: {error}") from error
        if response.is_success:
            return response
        is_json = response.headers.get("Content-Type") == "application/json"
        if is_json and (problem := response.json().get("error")):
            raise ApiError(response.status_code, problem["code"], problem["message"])
        message = f"The server answered {response.status_code} {response.reason_phrase}."
        raise ApiError(response.status_code, "http_error", message)


def _reading_of(options: dict[str, Any]) -> tuple[object, ...]:
    """Return the options that make one reading of a file differ from another, with their defaults."""
    layout = options.get("layout") or "page"
    model = options.get("model") or ("devanagari" if layout == "character" else "print")
    language = options.get("language") or "auto"
    return layout, model, language, options.get("ratio"), options.get("sentences")


def _path(document_id: str) -> str:
    return f"/documents/{quote(document_id, safe='')}"
