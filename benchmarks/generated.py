"""Articles on generated pages whose seeds training never uses."""

import random
from dataclasses import asdict

import cv2

from benchmarks import engines
from benchmarks.scoring import tool
from training.synth.capture import capture
from training.synth.pages import random_page, true_articles

PAGES = 200


def run() -> None:
    score = tool("score")
    tally = score.Tally()
    for n in range(PAGES):
        rng = random.Random(f"benchmark {n}")
        canvas = random_page(rng)
        truths = true_articles(canvas)
        document = engines.first_page(
            cv2.imencode(".bmp", capture(canvas.grey, rng)[0])[1].tobytes()
        )
        sheet = {
            "articles": [{"headline": a.headline, "body": a.text} for a in truths if a.headline],
            "unlisted": [a.text[:60] for a in truths if not a.headline],
        }
        score.score_articles(sheet, [asdict(article) for article in document.articles], tally)
    print(f"{PAGES} pages, {tally.wholes['articles']} articles:", tally.figures())
