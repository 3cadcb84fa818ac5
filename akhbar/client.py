"""A client for the HTTP API. It loads no other part of Akhbar."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar
from urllib.parse import quote

if TYPE_CHECKING:
    import httpx

DEFAULT_URL = "http://127.0.0.1:8000"
_TRANSIENT = (502, 503, 504)
T = TypeVar("T")


class ApiError(Exception):
    """`status` is the HTTP status, or 0 if the server could not be reached."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


@dataclass(frozen=True)
class DocumentStatus:
    id: str
    status: str
    filename: str
    page_count: int
    error: str | None = None
    batch: str | None = None

    @property
    def finished(self) -> bool:
        return self.status not in ("queued", "running")

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{name: data.get(name) for name in cls.__dataclass_fields__})  # type: ignore[arg-type]


class Client:
    """`url` and `token` default to AKHBAR_URL and AKHBAR_TOKEN. Safe to share between threads."""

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
        self._turns = {f"{n:02x}": threading.Lock() for n in range(256)}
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
        batch: str | None = None,
        layout: str | None = None,
        model: str | None = None,
        ratio: float | None = None,
        sentences: int | None = None,
    ) -> DocumentStatus:
        """Upload a file, unless you have already sent the same content: then return that document."""
        fields = {
            "title": title,
            "date": date,
            "collection": collection,
            "batch": batch,
            "layout": layout,
            "model": model,
            "ratio": ratio,
            "sentences": sentences,
        }
        form = {key: str(value) for key, value in fields.items() if value is not None}
        if isinstance(file, str | os.PathLike):
            with Path(file).open("rb") as opened:
                return self._submit(opened, name or Path(file).name, form)
        return self._submit(file, name or "document", form)

    def _submit(self, file: IO[bytes], name: str, form: dict[str, str]) -> DocumentStatus:
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        name = name.encode(errors="replace").decode()

        def send_if_missing() -> dict[str, Any]:
            # Asked again on each try, since an upload whose answer was lost may have been stored.
            for known in self._send("GET", "/documents", params={"sha256": digest}).json()[
                "documents"
            ]:
                if all(
                    str(known[key]) == form.get(key, default)
                    for key, default in (
                        ("layout", "page"),
                        ("model", "devanagari" if form.get("layout") == "character" else "print"),
                        ("ratio", "None"),
                        ("sentences", "None"),
                    )
                ):
                    return dict(known)
            return dict(
                self._send("POST", "/documents", data=form, files={"file": (name, file)}).json()
            )

        # Copies of one file take turns, or two threads would each find it missing.
        with self._turns[digest[:2]]:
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
        """Newest first. The filters are status, batch, title, collection, date_from and date_to."""
        page = 1
        while found := self._get("/documents", page=page, per_page=200, **filters).json()[
            "documents"
        ]:
            yield from map(DocumentStatus.from_json, found)
            page += 1

    def search(self, query: str, **filters: str | int) -> list[dict[str, Any]]:
        return list(self._get("/search", q=query, **filters).json()["hits"])

    def create_batch(self, name: str = "") -> str:
        return str(
            self._retrying(lambda: self._send("POST", "/batches", json={"name": name})).json()["id"]
        )

    def batch(self, batch_id: str) -> dict[str, Any]:
        """Progress, with an estimate of the seconds left."""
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
                if error.status not in (0, *_TRANSIENT):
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
        is_ours = (
            response.headers.get("Content-Type") == "application/json"
            and "error" in response.json()
        )
        problem = (
            response.json()["error"]
            if is_ours
            else {
                "code": "http_error",
                "message": f"The server answered {response.status_code} {response.reason_phrase}.",
            }
        )
        raise ApiError(response.status_code, problem["code"], problem["message"])


def _path(document_id: str) -> str:
    return f"/documents/{quote(document_id, safe='')}"
