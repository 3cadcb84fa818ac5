"""A client for the HTTP API. It loads no other part of Akhbar."""

import hashlib
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar
from urllib.parse import quote
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    import httpx

DEFAULT_URL = "http://127.0.0.1:8000"
_OUTAGE_STATUSES = (0, 502, 503, 504, 507)
# The error code for an answer that comes from a proxy or some other server.
_NOT_FROM_AKHBAR = "http_error"
# These can be changed on a document that is already there.
_CHANGEABLE_FIELDS = ("title", "date", "collection", "edition", "first_page", "batch")
T = TypeVar("T")


class ApiError(Exception):
    """A refused request. `status` is the HTTP status, or 0 if the server could not be reached."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code

    @property
    def is_outage(self) -> bool:
        """Whether the server is down, so that the same request may succeed later."""
        # While Akhbar restarts, a proxy may have no route to it, or show a page of its own.
        is_from_proxy = self.code == _NOT_FROM_AKHBAR and (self.status == 404 or self.status < 400)
        # When it is the mail server that is down, Akhbar itself goes on trying.
        is_of_mail = self.code == "mail_failed"
        return (self.status in _OUTAGE_STATUSES and not is_of_mail) or is_from_proxy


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
    # `submit` found the server's copy of the scan damaged, and replaced it.
    mended: bool = False

    @property
    def finished(self) -> bool:
        """Whether the server has stopped reading the document, with or without success."""
        return self.status not in ("queued", "running")

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Return the status in one of the API's answers."""
        return cls(**{field.name: data[field.name] for field in fields(cls) if field.name in data})


@dataclass(frozen=True)
class Report:
    """A digest's or a briefing's file, with how many entries it has and how many matches it lacks."""

    content: bytes
    entries: int
    # Matches that it had no room for, and those that a filter left out for having no date or paper.
    left_out: int
    undated: int
    untitled: int
    # Documents that are not wholly read, and may hold more.
    unread: int
    # Pages that are still being indexed after an upgrade, and may hold more.
    unindexed: int = 0
    # The pages that a briefing lacks.
    unread_pages: int = 0
    failed_pages: int = 0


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
        self._content_locks = WeakValueDictionary[str, threading.Lock]()
        self._locks_lock = threading.Lock()
        # An upload keeps its key until it succeeds, as one that failed may still be on its way.
        self._upload_keys: dict[tuple[object, ...], str] = {}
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
        first_page: int | str | None = None,
        batch: str | None = None,
        layout: str | None = None,
        model: str | None = None,
        language: str | None = None,
        ratio: float | None = None,
        sentences: int | None = None,
    ) -> DocumentStatus:
        """Upload a file.

        If you have already sent the same content to be read in the same way, it is not sent again.
        That document takes the details and the batch that are given, and is returned. If the server
        has found its scan damaged, the file mends it.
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
        given = _without_none(values)
        if isinstance(file, str | os.PathLike):
            with Path(file).open("rb") as opened:
                return self._submit(opened, name or Path(file).name, given)
        return self._submit(file, name or "document", given)

    def _submit(self, file: IO[bytes], name: str, given: dict[str, Any]) -> DocumentStatus:
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        upload = {"file": (name.encode(errors="replace").decode(), file)}

        form = {field: str(value) for field, value in given.items()}
        request = (digest, name, *form.items())

        def send_if_missing() -> dict[str, Any]:
            # Each try asks again, since an upload whose answer was lost may have been stored.
            found = self._json("GET", "/documents", params={"sha256": digest})["documents"]
            known = next(
                (each for each in found if _reading_options(each) == _reading_options(given)), None
            )
            if known is None:
                # The key prevents a second document if the server is still storing an earlier try.
                headers = _idempotency_header(
                    self._upload_keys.setdefault(request, secrets.token_hex(16))
                )
                return self._json("POST", "/documents", data=form, files=upload, headers=headers)
            path = _path(known["id"])
            changes = {field: given[field] for field in _CHANGEABLE_FIELDS if field in given}
            known = self._json("PATCH", path, json=changes) if changes else self._json("GET", path)
            if known.get("scan_is_damaged"):
                known = self._json("PUT", f"{path}/original", files=upload) | {"mended": True}
            return {**known, "already_sent": request not in self._upload_keys}

        with self._locks_lock:
            content_lock = self._content_locks.setdefault(digest, threading.Lock())
        # Copies of one file take turns, or two threads would each find it missing.
        with content_lock:
            answer = self._retrying(send_if_missing)
            self._upload_keys.pop(request, None)
        return DocumentStatus.from_json(answer)

    def status(self, document_id: str) -> DocumentStatus:
        """Return a document's present status."""
        return DocumentStatus.from_json(self._get_json(_path(document_id)))

    def wait(self, document_id: str, timeout: float | None = None) -> DocumentStatus:
        """Poll until the document is done, partial, failed or cancelled."""
        started, pause = time.monotonic(), 0.1
        while not (status := self.status(document_id)).finished:
            if timeout is not None and time.monotonic() - started > timeout:
                raise TimeoutError(f"The document is still {status.status} after {timeout} s.")
            time.sleep(pause := min(pause * 1.3, 2))
        return status

    def result(self, document_id: str) -> dict[str, Any]:
        """Return a document's result as decoded JSON."""
        return self._get_json(f"{_path(document_id)}/result", format="json")

    def export(self, document_id: str, format: str, page: int | None = None) -> bytes:
        """Return a document's result, or one page of it, in a format."""
        return self._get(f"{_path(document_id)}/result", format=format, page=page).content

    def documents(self, **filters: str) -> Iterator[DocumentStatus]:
        """Yield the newest first. Filter by status, batch, title, collection, date_from or date_to."""
        page = 1
        while found := self._get_json("/documents", page=page, per_page=200, **filters)[
            "documents"
        ]:
            yield from map(DocumentStatus.from_json, found)
            page += 1

    def search(self, query: str, **filters: str | int) -> list[dict[str, Any]]:
        """Return one page of hits. `page` and `per_page` choose it."""
        return list(self._get_json("/search", q=query, **filters)["hits"])

    def digest(self, query: str | None = None, *, format: str = "pdf", **filters: object) -> Report:
        """Return the clippings report of a query or a `topic`, as pdf, docx, html or csv.

        A list of topics gives a section for each.
        """
        return _report_of(self._get("/digest", q=query, format=format, **filters))

    def briefings(self, name: str | None = None) -> list[dict[str, Any]]:
        """Return your briefings, or the one with this name, each with its settings and state."""
        return list(self._get_json("/briefings", name=name)["briefings"])

    def create_briefing(self, name: str, topics: list[str], **settings: object) -> dict[str, Any]:
        """Add a briefing. It also takes `language`, `recipients`, `time`, `timezone` and `weekdays`."""
        return self._json("POST", "/briefings", json={"name": name, "topics": topics, **settings})

    def briefing(self, name: str, *, format: str = "pdf", number: int | None = None) -> Report:
        """Return what a briefing would send now, or what it sent under `number`."""
        which = "preview" if number is None else f"sent/{number:d}"
        return _report_of(
            self._get(f"/briefings/{self._briefing(name)['id']}/{which}", format=format)
        )

    def send_briefing(self, name: str) -> dict[str, Any]:
        """Send a briefing now. Return its `number`, its `recipients` and the mail server's `refusals`."""
        found = self._briefing(name)
        # With its number, a request whose answer was lost can be repeated.
        path, query = f"/briefings/{found['id']}/send", {"number": found["sent"] + 1}
        return self._retrying(lambda: self._json("POST", path, params=query))

    def _briefing(self, name: str) -> dict[str, Any]:
        # An empty name would list them all.
        return self.briefings(name or " ")[0]

    def topics(self, name: str | None = None) -> list[dict[str, Any]]:
        """Return your topics, or the one with this name, each with how many stories are new."""
        return list(self._get_json("/topics", name=name)["topics"])

    def create_batch(self, name: str = "") -> str:
        """Start a batch, and return its id."""
        request = {"json": {"name": name}, "headers": _idempotency_header(secrets.token_hex(16))}
        return str(self._retrying(lambda: self._json("POST", "/batches", **request))["id"])

    def batch(self, batch_id: str) -> dict[str, Any]:
        """Return the batch's progress, with an estimate of the seconds left."""
        return self._get_json(f"/batches/{quote(batch_id, safe='')}")

    def cancel(self, document_id: str) -> DocumentStatus:
        """Stop the reading of a document."""
        return DocumentStatus.from_json(self._json("POST", f"{_path(document_id)}/cancel"))

    def retry(self, document_id: str) -> DocumentStatus:
        """Queue a document's failed and cancelled pages again."""
        return DocumentStatus.from_json(self._json("POST", f"{_path(document_id)}/retry"))

    def delete(self, document_id: str) -> None:
        """Delete a document with all that was made from it."""
        self._send("DELETE", _path(document_id))

    def _get(self, path: str, **query: object) -> "httpx.Response":
        return self._retrying(lambda: self._send("GET", path, params=_without_none(query)))

    def _get_json(self, path: str, **query: object) -> dict[str, Any]:
        return self._retrying(lambda: self._json("GET", path, params=_without_none(query)))

    def _json(self, method: str, path: str, **request: Any) -> dict[str, Any]:  # noqa: ANN401
        response = self._send(method, path, **request)
        with suppress(ValueError):
            if isinstance(answer := response.json(), dict):
                return answer
        message = f"What answers at {self.url} is not Akhbar."
        raise ApiError(response.status_code, _NOT_FROM_AKHBAR, message)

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
        with suppress(ValueError, LookupError, TypeError):
            problem = response.json()["error"]
            raise ApiError(response.status_code, problem["code"], problem["message"])
        message = f"The server answered {response.status_code} {response.reason_phrase}."
        raise ApiError(response.status_code, _NOT_FROM_AKHBAR, message)


def _report_of(answer: "httpx.Response") -> Report:
    names = (field.name.replace("_", "-") for field in fields(Report)[1:])
    return Report(answer.content, *(int(answer.headers.get(f"Akhbar-{name}", 0)) for name in names))


def _idempotency_header(key: str) -> dict[str, str]:
    return {"Idempotency-Key": key}


def _without_none(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _reading_options(options: dict[str, Any]) -> tuple[object, ...]:
    """Return the options that decide how a file is read, with the defaults filled in."""
    layout = options.get("layout") or "page"
    model = options.get("model") or ("devanagari" if layout == "character" else "print")
    language = options.get("language") or "auto"
    return layout, model, language, options.get("ratio"), options.get("sentences")


def _path(document_id: str) -> str:
    return f"/documents/{quote(document_id, safe='')}"
