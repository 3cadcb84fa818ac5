"""Which stems each sentence of some stories has, as a sparse table."""

from itertools import chain

import numpy as np

from core.summarize.batch import Batch


class Terms:
    """A term is a stem within one story, and an entry is a term within one sentence.

    Entries are sorted by sentence, and terms by story.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        stems = list(chain.from_iterable(own.stems for own in batch.sentences))
        headlines = [story.headline.stems for story in batch.stories]
        numbers = {stem: n for n, stem in enumerate(dict.fromkeys(chain(stems, *headlines)))}
        size, rows = len(numbers) + 1, np.arange(len(batch.sentences))

        # For each content word: its sentence and its term. A headline's words are terms too.
        self.word_rows = rows.repeat([len(own.stems) for own in batch.sentences])
        headline_owners = np.arange(len(headlines)).repeat(list(map(len, headlines)))
        owners = np.append(batch.owners[self.word_rows], headline_owners)
        ids = np.array(list(map(numbers.__getitem__, chain(stems, *headlines))), int)
        keys, self.first_words, terms = np.unique(owners * size + ids, True, True)
        self.word_terms, count = terms[: len(stems)], len(keys)

        # For each entry: its sentence, its term, and how often the sentence has it.
        self._keys, self.uses = np.unique(
            self.word_rows * count + self.word_terms, return_counts=True
        )
        self.rows, self.terms = np.divmod(self._keys, max(count, 1))

        # For each term: its story, how many sentences have it, how often the headline does, and
        # whether it is a number. `first_words` holds the index of its first word.
        self.owners = keys // size
        self.spread = np.bincount(self.terms, minlength=count)
        self.in_headline = np.bincount(terms[len(stems) :], minlength=count)
        self.is_number = np.array(list(map(str.isdigit, numbers)), bool)[keys % size]

        # For each sentence: its number of terms.
        self.sizes = self.by_sentence(np.ones(len(self.rows)))

    def by_sentence(self, values: np.ndarray) -> np.ndarray:
        """Return each sentence's sum of a value of the entries."""
        return np.bincount(self.rows, values, len(self.batch.sentences)).astype(float)

    def by_term(self, values: np.ndarray) -> np.ndarray:
        """Return each term's sum of a value of the entries."""
        return np.bincount(self.terms, values, len(self.spread)).astype(float)

    def by_story(self, values: np.ndarray) -> np.ndarray:
        """Return, for each sentence, its story's sum of a value of the terms."""
        return self.batch.of_story(np.bincount(self.owners, values, len(self.batch.stories)))

    def is_in(self, rows: np.ndarray) -> np.ndarray:
        """Say of each entry whether another sentence, which is given for each, has its term."""
        keys = rows * len(self.spread) + self.terms
        return self._keys[self._keys.searchsorted(keys, "right") - 1] == keys
