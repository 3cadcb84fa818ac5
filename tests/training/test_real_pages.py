import csv

from core.labels.page import LabelledPage
from training.real_pages import OWN_LABELS, RealPage


def test_every_label_file_has_a_source_and_holds_no_text_of_it():
    with (OWN_LABELS / "sources.tsv").open(encoding="utf-8") as file:
        names = {row["name"] for row in csv.DictReader(file, delimiter="\t")}
    assert names == {path.stem for path in OWN_LABELS.glob("*.json")}
    for name in names:
        items = LabelledPage.load(OWN_LABELS / f"{name}.json").items
        assert {n.text for i in items for part in i.parts for n in part.lines} <= {"", "…"}
        assert not any(item.headline for item in items)


def test_a_papers_pages_share_its_name(tmp_path):
    names = ["hi-jansatta-2-p2", "hi-jansatta-4", "clip-a10"]
    papers = [RealPage(tmp_path / f"{name}.json", tmp_path).paper for name in names]
    assert papers == ["hi-jansatta", "hi-jansatta", "clip"]
