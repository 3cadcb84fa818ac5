"""Fit the key phrase network and the ranking SVM: `python -m training.summaries`.

`--words` first rebuilds the word table. That needs the `transformers` package, and downloads the encoder.
"""

import click
import numpy as np

from core.summarize.phrases import key_phrases
from training.paths import MODELS
from training.summaries.lexicon import build_lexicons
from training.summaries.phrases import fit_phrase_network
from training.summaries.ranker import fit_ranker
from training.summaries.records import training_records


def _save(name: str, arrays: dict[str, np.ndarray]) -> None:
    # Unpacking the word table would double the time that it takes to load.
    np.savez(MODELS / name, allow_pickle=False, **arrays)


@click.command()
@click.option("--words", is_flag=True, help="Rebuild the word table first.")
def main(words: bool) -> None:
    """Fit the key phrase network and the ranking SVM."""
    if words:
        _save("summary-words.npz", build_lexicons())
    records = training_records()
    network = fit_phrase_network(records)
    _save("summary-phrases.npz", network.arrays())
    ranker = fit_ranker(records, lambda _, story: key_phrases(story, network=network))
    _save("summary.npz", ranker.network.arrays())


if __name__ == "__main__":
    main()
