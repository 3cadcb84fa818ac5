"""Story separation on the labelled newspapers, each fold judged by an assembler that never saw it."""

import io
import random
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import wear
from core.articles.assemble import assemble
from core.articles.networks import Assembler
from core.evaluation.layout import score_layout
from core.evaluation.scores import Scores
from core.furniture.masthead import read_masthead
from core.models import open_network
from store.reviewing.review_queue import DOUBTFUL_LAYOUT
from training.articles.examples import Example, example, real_folder
from training.articles.folds import FOLDS, fold_of
from training.articles.labelled_images import LabelledImage, captured, usual_line_height
from training.articles.recipe import Recipe, Schedule, examples_folder
from training.paths import data_set

DEGRADATIONS = ("photograph", "yellowed", "microfilm")


def _degraded(labels: Path, kind: str, seed: int) -> LabelledImage:
    page = LabelledImage.load(labels)
    if kind == "photograph":
        return captured(page, 1, True, random.Random(f"benchmark {seed}"))
    degrade = {"yellowed": wear.yellowed, "microfilm": wear.microfilm}[kind]
    data = degrade(
        Image.fromarray(page.rgb), usual_line_height(page.labels), np.random.default_rng(seed)
    )
    return replace(page, rgb=np.asarray(Image.open(io.BytesIO(data)).convert("RGB")))


def _versions(labels: Path, number: int) -> dict[str, Example]:
    """Return a page as it is, and degraded in one of the ways, which the pages take in turn."""
    name, kind = labels.stem, DEGRADATIONS[number % len(DEGRADATIONS)]
    makers = {"as scanned": (name, partial(LabelledImage.load, labels))}
    makers[kind] = (f"{name}.{kind}", partial(_degraded, labels, kind, number))
    return {
        key: example(real_folder(examples_folder(), labels), file, name, make)
        for key, (file, make) in makers.items()
    }


def run() -> None:
    paths = sorted(data_set("newspapers/layout").glob("*.json"))
    recipe = Recipe(paths, Schedule(), examples_folder())
    scores: defaultdict[str, Scores] = defaultdict(Scores)
    verdicts, seconds = Counter[str](), 0.0
    for fold in range(len(FOLDS)):
        files = recipe.train(held_out=fold)
        assembler = Assembler(open_network(files["stacking"]), open_network(files["stories"]))
        for number, path in enumerate(paths):
            for kind, page in _versions(path, number).items() if fold_of(path.stem) == fold else ():
                started = time.process_time()
                read = assemble(page.reading, assembler)
                seconds += (time.process_time() - started) / len(paths) / 2
                read = replace(read, page=read_masthead(page.reading.lines).on(read.page))
                result = score_layout(page.labels, read)
                for key in (kind, "degraded" if kind in DEGRADATIONS else f"fold {fold + 1}"):
                    scores[key] += result.scores
                for story in result.stories if kind not in DEGRADATIONS else ():
                    verdicts[story.verdict] += 1
                    is_doubtful = not story.article or story.article.confidence < DOUBTFUL_LAYOUT
                    key = "whole" if story.verdict == "whole" else "wrong"
                    scores["confidence"].add(f"{key}_stories_doubted", is_doubtful)
    for key, totals in sorted(scores.items()):
        print(f"{key}:", totals.percentages())
    print(dict(verdicts), f"{seconds:.3f} CPU seconds a page")
