"""Sends what a scanner drops into a folder, once each file has stopped growing."""

import time
from collections.abc import Callable
from itertools import islice

from akhbar.bulk import BulkSender, Outcome
from akhbar.client import ApiError, DocumentStatus
from akhbar.sources import Upload, file_version
from core.errors import AkhbarError

POLL_SECONDS = 1.0
# A file counts as whole once it has not changed for this long.
SETTLE_SECONDS = 4.0
# Programs give a file these suffixes until they have finished writing it.
UNFINISHED_SUFFIXES = (".part", ".partial", ".tmp", ".crdownload", ".filepart")
# Documents finish roughly in order, so each round asks about only this many of the oldest.
MAX_POLLED = 50


class Watcher:
    """Remembers which version of each file was sent, and which documents are still being read."""

    def __init__(
        self,
        find: Callable[[], list[Upload]],
        sender: BulkSender,
        report: Callable[[Outcome], object],
        warn: Callable[[str], object],
    ) -> None:
        self._find, self._sender, self._report, self._warn = find, sender, report, warn
        self._first_seen: dict[tuple[Upload, object], float] = {}
        self._handled: set[tuple[Upload, object]] = set()
        self._unfinished: dict[Upload, DocumentStatus] = {}

    def run(self) -> None:
        """Watch until interrupted. An outage or a half-saved manifest only delays the files."""
        trouble = None
        while True:
            started = time.monotonic()
            try:
                self.step(started)
                trouble = None
            except (AkhbarError, ApiError, OSError) as error:
                if isinstance(error, ApiError) and not error.is_outage:
                    raise
                if str(error) != trouble:
                    self._warn(f"{error} Still trying.")
                trouble = str(error)
            # A folder that is slow to list is listed less often.
            time.sleep(min(max(POLL_SECONDS, time.monotonic() - started), 60))

    def step(self, now: float) -> None:
        """Send the files that have settled, and collect the documents that have finished."""
        found = [
            (upload, file_version(upload.path))
            for upload in self._find()
            if upload.path.suffix.lower() not in UNFINISHED_SUFFIXES
        ]
        self._first_seen = {key: self._first_seen.get(key, now) for key in found}
        self._handled.intersection_update(found)
        ready = {
            upload: version
            for (upload, version), since in self._first_seen.items()
            if now - since >= SETTLE_SECONDS and (upload, version) not in self._handled
        }
        for outcome in self._sender.send(list(ready)) if ready else ():
            self._handled.add((outcome.upload, ready[outcome.upload]))
            self._report(outcome)
            if outcome.status:
                self._unfinished[outcome.upload] = outcome.status
        self._collect_finished()

    def _collect_finished(self) -> None:
        oldest = islice(self._unfinished.items(), MAX_POLLED)
        finished = {upload: sent for upload, sent in oldest if self._has_ended(sent)}
        for outcome in self._sender.collect(finished) if finished else ():
            del self._unfinished[outcome.upload]
            if outcome.failure:
                self._report(outcome)

    def _has_ended(self, sent: DocumentStatus) -> bool:
        try:
            return self._sender.client.status(sent.id).finished
        except ApiError as error:
            if error.status == 404:
                return True
            raise
