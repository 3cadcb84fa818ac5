"""Send many files in parallel and collect their results. One failure never stops the rest."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from multiprocessing.pool import ThreadPool
from typing import Any

from akhbar.client import ApiError, Client, DocumentStatus
from akhbar.outputs import OutputFolder
from akhbar.sources import Item
from core.errors import AkhbarError
from core.export import FORMATS


@dataclass
class Bulk:
    client: Client
    parallel: int
    failures: list[tuple[Item, str]] = field(default_factory=list)

    def send(
        self, items: Sequence[Item], options: dict[str, Any]
    ) -> Iterator[tuple[Item, DocumentStatus | None]]:
        def send_one(item: Item) -> DocumentStatus:
            with item.open() as file:
                status = self.client.submit(file, name=item.name, **asdict(item.details), **options)
            if status.status not in ("cancelled", "failed", "partial"):
                return status
            # An earlier run sent it, and it did not come through.
            with suppress(ApiError):
                self.client.retry(status.id)
            return self.client.status(status.id)

        return self._each(items, send_one)

    def collect(
        self,
        sent: dict[Item, DocumentStatus],
        folder: OutputFolder | None,
        stems: dict[Item, str],
        format_name: str,
    ) -> Iterator[tuple[Item, DocumentStatus | None]]:
        chosen = FORMATS[format_name]

        def collect_one(item: Item) -> DocumentStatus:
            status = self.client.wait(sent[item].id)
            if folder and status.status in ("done", "partial"):
                for page in (
                    range(1, status.page_count + 1)
                    if chosen.file_a_page and status.page_count > 1
                    else [None]
                ):
                    data = self.client.export(status.id, format_name, page)
                    folder.write(chosen.name(stems[item], page), lambda file: file.write(data))  # noqa: B023
            if status.status != "done":
                raise AkhbarError(
                    f"{status.status}: {status.error}" if status.error else status.status
                )
            return status

        return self._each(list(sent), collect_one)

    def _each(
        self, items: Sequence[Item], action: Callable[[Item], DocumentStatus]
    ) -> Iterator[tuple[Item, DocumentStatus | None]]:
        def attempt(item: Item) -> DocumentStatus | None:
            try:
                return action(item)
            except (AkhbarError, ApiError, OSError) as error:
                # With no server or no valid token, every other file would fail the same way.
                if isinstance(error, ApiError) and error.status in (0, 401):
                    raise
                self.failures.append(
                    (item, (isinstance(error, OSError) and error.strerror) or str(error))
                )
                return None

        # Its threads are daemons, so Ctrl-C does not wait for documents that are still queued.
        with ThreadPool(self.parallel) as pool:
            yield from zip(items, pool.imap(attempt, items), strict=True)
