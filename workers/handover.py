"""What a page's stages pass to each other: in memory, or as bytes that the database can hold."""

import io
from dataclasses import fields

import numpy as np

from core.preprocess import Prepared
from core.readers import reader_for
from core.segment.layout import Layout
from core.segment.tracks import Track
from store.database import Database
from store.originals import scans
from store.submissions.jobs import Stage
from store.tables import StoredDocument


class PageInHand:
    """A page's prepared image and layout. Each is unpacked if it was handed over, and else made.

    A stage that is tried again thus makes afresh what was lost with an earlier process's memory.
    """

    def __init__(
        self,
        database: Database,
        document: StoredDocument,
        number: int,
        handed_over: dict[str, bytes],
    ) -> None:
        self._database, self.document, self._number = database, document, number
        self._stored = set(handed_over)
        image, layout = handed_over.get(Stage.PREPROCESS), handed_over.get(Stage.SEGMENT)
        self._prepared = unpack_prepared(image) if image else None
        self._layout = unpack_layout(layout) if layout else None

    def prepared(self) -> Prepared:
        """Return the page made ready to be segmented and read."""
        if self._prepared is None:
            with scans.opened(self._database, self.document, self._number) as scan:
                self._prepared = reader_for(self.document.mode).preprocess(scan, self._number)
        return self._prepared

    def layout(self) -> Layout:
        """Return the page's lines, pictures and rules."""
        if self._layout is None:
            self._layout = reader_for(self.document.mode).segment(self.prepared())
        return self._layout

    def packed_for_handover(self) -> dict[Stage, bytes]:
        """Return what has been made and is not yet in the database, by the stage that makes it."""
        made = {}
        if self._prepared is not None and Stage.PREPROCESS not in self._stored:
            made[Stage.PREPROCESS] = pack_prepared(self._prepared)
        if self._layout is not None and Stage.SEGMENT not in self._stored:
            made[Stage.SEGMENT] = pack_layout(self._layout)
        return made


def _save(arrays: dict[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def pack_prepared(prepared: Prepared) -> bytes:
    """Return a prepared page as an uncompressed .npz file."""
    values = {field.name: getattr(prepared, field.name) for field in fields(prepared)}
    return _save({name: value for name, value in values.items() if value is not None})


def unpack_prepared(data: bytes) -> Prepared:
    """Return the page that `pack_prepared` packed."""
    saved = np.load(io.BytesIO(data))
    return Prepared(
        **{name: array if array.ndim else array.item() for name, array in saved.items()}
    )


_AREAS = ("sideways_areas", "damaged_areas")


def pack_layout(layout: Layout) -> bytes:
    """Return a layout as an uncompressed .npz file."""
    tracks = np.array([(t.left, t.right, t.core, t.reversed, *t.ys) for t in layout.tracks])
    planes = {"picture": layout.picture, "rule": layout.rule, "advert": layout.advert}
    areas = {name: np.array(getattr(layout, name)) for name in _AREAS}
    return _save({"tracks": tracks} | planes | areas)


def unpack_layout(data: bytes) -> Layout:
    """Return the layout that `pack_layout` packed."""
    saved = np.load(io.BytesIO(data))
    tracks = (
        Track(left, right, np.array(ys), core, bool(is_reversed))
        for left, right, core, is_reversed, *ys in saved["tracks"].tolist()
    )
    # A page that was segmented before an upgrade has no such areas.
    areas = (tuple(saved.get(name, ())) for name in _AREAS)
    return Layout(tuple(tracks), saved["picture"], saved["rule"], saved["advert"], *areas)
