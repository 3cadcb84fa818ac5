import importlib.util
import random

import numpy as np

from core.articles.assemble import assemble
from core.articles.networks import Assembler
from core.labels.from_result import label_page
from core.models import open_network
from tests.support import pages
from tests.support.needs import need
from training.articles.examples import example, read_image
from training.articles.folds import fold_of
from training.articles.labelled_images import LabelledImage, captured, cut_out, lines_of
from training.articles.samples import make_sample


def labelled_sample(sample, folder):
    (folder / "page.png").write_bytes(pages.SAMPLE.read_bytes())
    (folder / "page.json").write_bytes(label_page(sample).to_json())
    return LabelledImage.load(folder / "page.json")


def test_networks_that_train_on_a_corrected_page_learn_to_separate_it(sample, tmp_path):
    need(importlib.util.find_spec("torch"), "torch")
    from training.articles.export import export_stacking, export_stories
    from training.articles.fit import fit_on_generated, fit_stacking

    page = example(tmp_path / "kept", "page", "page", lambda: labelled_sample(sample, tmp_path))
    taught = make_sample(page, graphs=4)
    stacking = fit_stacking([taught], 100, tmp_path / "stacking.pt", seed=1)
    stories = fit_on_generated([taught], 70, tmp_path / "stories.pt", seed=1)
    files = (export_stacking(stacking, taught), export_stories([stories], taught))
    read = assemble(page.reading, Assembler(*map(open_network, files)))
    assert [(a.headline, a.text) for a in read.articles] == list(
        zip(pages.HEADLINES, pages.TEXTS, strict=True)
    )


def test_labels_follow_their_lines_into_a_photograph(sample, tmp_path):
    photo = captured(labelled_sample(sample, tmp_path), 0.9, True, random.Random(2))
    labelled = [line.points[0] for item in photo.labels.items for line in lines_of(item)]
    read = np.array([line.line.band.points[0] for line in read_image(photo).lines])
    assert max(np.abs(read - point).sum(axis=1).min() for point in labelled) < 25


def test_a_story_that_is_cut_out_stays_whole_and_its_neighbour_does_not(sample, tmp_path):
    page = labelled_sample(sample, tmp_path)
    story = next(item for item in page.labels.items if item.headline == pages.HEADLINES[1])
    for seed in range(8):
        labels = cut_out(page, story, random.Random(seed)).labels
        assert [item.headline for item in labels.items if item.kind == "article"] == [
            story.headline
        ]


def test_pages_of_one_design_share_a_fold():
    assert fold_of("hi-bhaskar-photo-4") == fold_of("hi-dainik-bhaskar-1") == fold_of("clip-s4")
    assert fold_of("mr-agrasen-times-1-p1") == fold_of("mr-vikrand-times-1-p2")
    assert fold_of("a-corrected-page") is None
