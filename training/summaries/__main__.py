"""Fit the ranking SVM and the key phrase networks: `python -m training.summaries`.

`--words` first rebuilds the word table. That needs the `transformers` package, and downloads the encoder.
"""

import click
import numpy as np

from core.summarize.phrases import LANGUAGE_BOUND
from training.paths import MODELS
from training.summaries.lexicon import build_lexicons
from training.summaries.phrases import fit_phrase_network, phrase_arrays
from training.summaries.ranker import fit_ranker, ranker_arrays
from training.summaries.records import BANGLA, NEWSPAPERS, read_records


def _save(name: str, arrays: dict[str, np.ndarray]) -> None:
    np.savez_compressed(MODELS / name, allow_pickle=False, **arrays)


@click.command()
@click.option("--words", is_flag=True, help="Rebuild the word table first.")
def main(words: bool) -> None:
    """Fit the key phrase networks and the ranking SVM."""
    if words:
        _save("summary-words.npz", build_lexicons())
    networks = {
        "own": fit_phrase_network(read_records(NEWSPAPERS)),
        "general": fit_phrase_network(read_records(NEWSPAPERS), without=LANGUAGE_BOUND),
    }
    _save("summary-phrases.npz", phrase_arrays(networks))
    # The ranker learns from the phrases that the networks just saved find.
    records = [record for name in (NEWSPAPERS, *BANGLA) for record in read_records(name)]
    _save("summary.npz", ranker_arrays(fit_ranker(records)))


if __name__ == "__main__":
    main()
