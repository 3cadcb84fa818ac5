"""What a page's stages pass to each other, as bytes that the database can hold."""

import io
from dataclasses import fields

import numpy as np

from core.preprocess import Prepared
from core.segment.layout import Layout
from core.segment.tracks import Track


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


def pack_layout(layout: Layout) -> bytes:
    """Return a layout as an uncompressed .npz file."""
    tracks = np.array([(t.left, t.right, t.core, t.reversed, *t.ys) for t in layout.tracks])
    planes = {"picture": layout.picture, "rule": layout.rule, "advert": layout.advert}
    return _save({"tracks": tracks, "sideways_areas": np.array(layout.sideways_areas)} | planes)


def unpack_layout(data: bytes) -> Layout:
    """Return the layout that `pack_layout` packed."""
    saved = np.load(io.BytesIO(data))
    tracks = (
        Track(left, right, np.array(ys), core, bool(is_reversed))
        for left, right, core, is_reversed, *ys in saved["tracks"].tolist()
    )
    # A page that was segmented before an upgrade has no such areas.
    sideways_areas = tuple(saved.get("sideways_areas", ()))
    return Layout(tuple(tracks), saved["picture"], saved["rule"], saved["advert"], sideways_areas)
