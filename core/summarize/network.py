"""The small network that scores both sentences and key phrases."""

from dataclasses import dataclass, fields
from functools import cache
from importlib import resources

import numpy as np


@dataclass(frozen=True)
class Network:
    """A linear score over the inputs and over one hidden layer of features that are made from them."""

    # The names of the first inputs. The others are the elements of word vectors.
    names: tuple[str, ...]
    # (inputs, hidden units) and (hidden units).
    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    # The score's weights, as (inputs) and (hidden units), and its bias, as (1).
    input_weights: np.ndarray
    output_weights: np.ndarray
    bias: np.ndarray

    def score(self, inputs: np.ndarray) -> np.ndarray:
        """Return a score for each row of inputs."""
        return inputs @ self.input_weights + self._hidden(inputs) @ self.output_weights + self.bias

    def slopes(self, inputs: np.ndarray) -> np.ndarray:
        """Return how fast each row's score rises with each input, as (rows, inputs)."""
        active = (self._hidden(inputs) > 0) * self.output_weights
        return self.input_weights + active @ self.hidden_weights.T

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the arrays of the network's `.npz` file."""
        return {field.name: np.array(getattr(self, field.name)) for field in fields(self)}

    def _hidden(self, inputs: np.ndarray) -> np.ndarray:
        return np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)


@cache
def load_network(file_name: str) -> Network:
    """Return a shipped network."""
    with (resources.files("core") / "models" / file_name).open("rb") as file:
        arrays = dict(np.load(file))
    return Network(tuple(arrays.pop("names").tolist()), **arrays)
