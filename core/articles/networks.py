"""The assembler's two networks: one stacks lines into blocks, and one sees the page as a graph."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from onnxruntime import InferenceSession

from core.articles.block_features import block_features
from core.articles.block_table import BlockTable
from core.articles.features import Features, as_matrix
from core.articles.neighbours import Pairs, neighbouring_blocks
from core.articles.pair_features import pair_features


class Category(IntEnum):
    """The kind of group that a block belongs to."""

    STORY = 0
    PHOTO = 1
    ADVERT = 2
    TABLE = 3
    MASTHEAD = 4
    # The edge of a neighbouring story or page, which the scissors or the camera cut through.
    SCRAP = 5


class Part(IntEnum):
    """What a block is within a story."""

    HEADLINE = 0
    BODY = 1
    SUBHEAD = 2
    BYLINE = 3
    CROSSHEAD = 4
    CAPTION = 5
    SIDEBAR = 6
    TABLE = 7
    LETTERING = 8


@dataclass(frozen=True)
class Predictions:
    """What the story network makes of a page. A story's thread is its headline and then its text."""

    pairs: Pairs
    # Log probabilities, with the shapes (blocks, len(Category)) and (blocks, len(Part)).
    category: np.ndarray
    part: np.ndarray
    # For each pair: the log odds that both belong to one story or item.
    together: np.ndarray
    # For each pair: the log probabilities that the target is the next block of the source's thread,
    # and that the source is the block before the target.
    follows: np.ndarray
    precedes: np.ndarray
    # For each block: the log probabilities that no block comes after it, and none before it.
    is_last: np.ndarray
    is_first: np.ndarray
    # The log odds that the page is from a book or magazine.
    book: np.ndarray


OUTPUTS = ("category", "part", "together", "follows", "precedes", "is_last", "is_first", "book")


@dataclass(frozen=True)
class Assembler:
    """Each network's file holds the names of the features that it was trained on, in order."""

    stacking: InferenceSession
    stories: InferenceSession

    def stacking_odds(self, line_pairs: Features) -> np.ndarray:
        """Return the log odds that each pair of lines follow each other in one block."""
        return self.stacking.run(None, _checked(self.stacking, line_pairs=line_pairs))[0]

    def predictions(self, blocks: BlockTable) -> Predictions:
        pairs = neighbouring_blocks(blocks)
        inputs = _checked(
            self.stories, blocks=block_features(blocks), pairs=pair_features(blocks, pairs)
        )
        graph = {"source": pairs.source, "target": pairs.target, "reverse": pairs.reverse}
        return Predictions(pairs, *self.stories.run(list(OUTPUTS), inputs | graph))


def _checked(network: InferenceSession, **inputs: Features) -> dict[str, np.ndarray]:
    """Return the features as the network's inputs, if they are those that it was trained on."""
    trained = network.get_modelmeta().custom_metadata_map
    for name, features in inputs.items():
        if list(features) != trained[name].split():
            changed = sorted(set(features) ^ set(trained[name].split())) or "their order"
            raise RuntimeError(f"The assembler was trained on other features of {name}: {changed}.")
    return {name: as_matrix(features) for name, features in inputs.items()}
