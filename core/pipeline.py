"""The four stages. The command line runs them in a row, and the workers run a task for each."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import cv2
import numpy as np

from core import preprocess as preprocessing
from core.articles import tidy
from core.articles.assemble import assemble
from core.articles.dates import paper_date
from core.articles.jumps import join_jumps
from core.articles.text import one_passage, with_text
from core.characters import reader as characters
from core.document import Article, Page, ReadPage
from core.intake import Pages
from core.models import load_assembler, load_character_model, load_network, load_recognizer
from core.options import Length, Mode
from core.preprocess import Prepared
from core.recognize import legibility, single_line
from core.recognize.reader import read_tracks
from core.recognize.svm import CharacterSvm
from core.segment import layout as segmentation
from core.segment.layout import Layout
from core.segment.one_column import whole_lines
from core.summarize.stories import summarize_stories

# Pages run in parallel processes, a thread each.
cv2.setNumThreads(1)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page is a tree of 100,000 objects with no cycles, which the collector would scan for nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def read_page(pages: Pages, number: int, mode: Mode) -> ReadPage:
    prepared = preprocess(pages, number, mode)
    return recognize(prepared, segment(prepared, mode), number, mode)


def preprocess(pages: Pages, number: int, mode: Mode) -> Prepared:
    grey = np.asarray(pages.render(number))
    if mode.layout == "character":
        return characters.prepare(grey)
    if mode.layout == "line":
        return single_line.prepare_line(grey)
    return preprocessing.preprocess(grey, load_network("segmenter"))


def segment(prepared: Prepared, mode: Mode) -> Layout:
    if mode.layout == "character":
        return Layout.of(characters.find_tracks(prepared))
    if mode.layout == "line":
        return Layout.of(single_line.candidate_tracks(prepared.working))
    found = segmentation.segment(prepared.working, load_network("segmenter"))
    if mode.model == "handwriting":
        return replace(found, tracks=tuple(whole_lines(found.tracks)))
    return found


@_collector_paused()
def recognize(
    prepared: Prepared, found: Layout, number: int, mode: Mode, svm: CharacterSvm | None = None
) -> ReadPage:
    """`svm` is one that a collection has learnt, in place of the model's own."""
    if mode.layout == "character":
        return characters.read(prepared, found.tracks, number, load_character_model(mode.model))
    recognizer = load_recognizer(mode.model)
    recognizer = replace(recognizer, svm=svm or recognizer.svm)
    tracks = (
        single_line.best_track(prepared, list(found.tracks), recognizer)
        if mode.layout == "line"
        else found.tracks
    )
    lines = read_tracks(prepared, tracks, recognizer, f"p{number}")
    printed = [line for line in lines if not tidy.in_picture(line, found)]
    notice = legibility.judge(prepared, found, printed, mode.model)
    if mode.layout == "page":
        is_legible = legibility.mean_confidence(printed) > legibility.HOPELESS[mode.model]
        lines = tidy.without_noise(lines, found) if is_legible else []
    if mode == Mode("page", "print"):
        blocks, articles = assemble(
            lines, found, prepared, number, load_assembler(), recognizer.language
        )
    else:
        blocks, articles = one_passage([read.line for read in lines], number)
    page = Page(
        number,
        prepared.width,
        prepared.height,
        blocks,
        prepared.rotation,
        prepared.skew,
        notice,
        f"{recognizer.svm.network}/{recognizer.svm.name}",
        paper_date(blocks, prepared.height),
    )
    return with_text(page, articles)


def summarize(articles: Iterable[Article], length: Length) -> tuple[Article, ...]:
    return tuple(summarize_stories(join_jumps(list(articles)), length))
