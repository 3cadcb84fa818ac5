"""The assembler's networks, as they are trained."""

import numpy as np
import torch
from torch import Tensor, Value, nn
from torch.autograd.function import FunctionCtx

from core.articles.networks import Category, Part

BLOCK_WIDTH, PAIR_WIDTH, HEADS, ROUNDS = 96, 48, 6, 5
# Real pages stray outside what was trained on, where a network's answer grows without bound.
MAX_DEVIATIONS = 4.0
# Scores are clamped before they are exponentiated.
MAX_SCORE = 20.0
FEATURE_NOISE, DROPOUT = 0.15, 0.1
# (HEADS, PAIR_WIDTH): a product with this repeats each head's weight for its columns of a message.
_COLUMNS_OF_HEAD = torch.eye(HEADS).repeat(1, PAIR_WIDTH // HEADS)


class Standardise(nn.Module):
    """Scales each feature by its spread in the training set, and adds noise while training."""

    mean: Tensor
    spread: Tensor

    def __init__(self, samples: np.ndarray) -> None:
        super().__init__()
        self.register_buffer("mean", torch.from_numpy(samples.mean(axis=0)))
        # A rare flag must not be blown up to many deviations.
        floor = 0.3 * (np.ptp(samples, axis=0) >= 1) + 0.02
        self.register_buffer(
            "spread", torch.from_numpy(np.maximum(samples.std(axis=0), floor)).float()
        )

    def forward(self, features: Tensor) -> Tensor:
        scaled = ((features - self.mean) / self.spread).clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS)
        if not self.training:
            return scaled
        # Uniform noise is several times quicker to draw than normal noise.
        return scaled + (torch.rand_like(scaled) - 0.5) * (FEATURE_NOISE * 12**0.5)


def _mlp(inputs: int, hidden: int, outputs: int, dropout: float = 0.0) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, outputs)
    )


class StackingNetwork(nn.Module):
    """Gives the log odds that two lines follow each other in one block."""

    def __init__(self, line_pairs: np.ndarray) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            Standardise(line_pairs),
            _mlp(line_pairs.shape[1], 128, 64, DROPOUT),
            nn.ReLU(),
            _mlp(64, 32, 1),
        )

    def forward(self, line_pairs: Tensor) -> Tensor:
        return self.layers(line_pairs)[:, 0]


class _AddRows(torch.autograd.Function):
    """`index_add` for export, as one ONNX node that adds whole rows. The exporter has none for it."""

    @staticmethod
    def forward(_: FunctionCtx, totals: Tensor, block: Tensor, values: Tensor) -> Tensor:
        return totals.index_add(0, block[:, 0], values)

    @staticmethod
    def symbolic(graph: torch.Graph, totals: Value, block: Value, values: Value) -> Value:
        return graph.op("ScatterND", totals, block, values, reduction_s="add")  # type: ignore[attr-defined]


def sum_by_block(values: Tensor, block: Tensor, like: Tensor) -> Tensor:
    """Return the sum of the pairs' rows for each block. `like` has a row, no narrower, for each."""
    totals = 0 * like.detach()[:, : int(values.shape[1])]
    if torch.onnx.is_in_onnx_export():
        return _AddRows.apply(totals, block[:, None], values)
    return totals.index_add(0, block, values)


class Round(nn.Module):
    """Updates each pair from its two blocks, and then each block from the pairs that it attends to."""

    def __init__(self) -> None:
        super().__init__()
        self.block_norm = nn.LayerNorm(BLOCK_WIDTH)
        self.as_source = nn.Linear(BLOCK_WIDTH, PAIR_WIDTH, bias=False)
        self.as_target = nn.Linear(BLOCK_WIDTH, 2 * PAIR_WIDTH, bias=False)
        self.pair_in = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.pair_out = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.attention = nn.Linear(PAIR_WIDTH, HEADS)
        self.update = _mlp(BLOCK_WIDTH + PAIR_WIDTH + HEADS, BLOCK_WIDTH, BLOCK_WIDTH, DROPOUT)

    def forward(
        self, blocks: Tensor, pairs: Tensor, source: Tensor, target: Tensor
    ) -> tuple[Tensor, Tensor]:
        normal = self.block_norm(blocks)
        # There are a dozen pairs to a block, so all that can be is computed for the blocks.
        key, value = self.as_target(normal).split(PAIR_WIDTH, dim=1)
        ends = self.as_source(normal).index_select(0, source) + key.index_select(0, target)
        hidden = (self.pair_in(pairs) + ends).relu()
        pairs = pairs + self.pair_out(hidden)
        weights = self.attention(hidden).clamp(max=MAX_SCORE).exp()
        # The 1 lets a block attend to nothing, as one with no headline above it must.
        totals = sum_by_block(weights, source, blocks) + 1
        messages = (value.index_select(0, target) + hidden) * (weights @ _COLUMNS_OF_HEAD)
        heard = sum_by_block(messages, source, blocks) / (totals @ _COLUMNS_OF_HEAD)
        return blocks + self.update(torch.cat([normal, heard, 1 / totals], 1)), pairs


class StoryNetwork(nn.Module):
    """Passes messages between a page's blocks, after Wang, Fujii and Popat (2022)."""

    def __init__(self, blocks: np.ndarray, pairs: np.ndarray) -> None:
        super().__init__()
        self.embed_blocks = nn.Sequential(
            Standardise(blocks), nn.Dropout(DROPOUT / 2), _mlp(blocks.shape[1], 128, BLOCK_WIDTH)
        )
        self.embed_pairs = nn.Sequential(Standardise(pairs), _mlp(pairs.shape[1], 64, PAIR_WIDTH))
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.norm = nn.LayerNorm(BLOCK_WIDTH)
        self.ends = nn.Linear(BLOCK_WIDTH, 2 * PAIR_WIDTH)
        self.pair_head = nn.Linear(PAIR_WIDTH, 3)
        self.block_head = _mlp(BLOCK_WIDTH, 64, len(Category) + len(Part) + 3)

    def forward(
        self, blocks: Tensor, pairs: Tensor, source: Tensor, target: Tensor, reverse: Tensor
    ) -> tuple[Tensor, ...]:
        """Return the arrays that `core.articles.networks.OUTPUTS` names."""
        blocks, pairs = self.embed_blocks(blocks), self.embed_pairs(pairs)
        for one_round in self.rounds:
            blocks, pairs = one_round(blocks, pairs, source, target)
        blocks = self.norm(blocks)
        as_source, as_target = self.ends(blocks).split(PAIR_WIDTH, dim=1)
        hidden = pairs + as_source.index_select(0, source) + as_target.index_select(0, target)
        together, is_next, is_previous = self.pair_head(hidden.relu()).unbind(1)
        category, part, rest = self.block_head(blocks).split([len(Category), len(Part), 3], 1)
        link = is_next + is_previous.index_select(0, reverse)
        follows, is_last = _choose_one(link, rest[:, 0], source)
        precedes, is_first = _choose_one(link, rest[:, 1], target)
        together = together + together.index_select(0, reverse)
        classes = (category.log_softmax(1), part.log_softmax(1))
        return *classes, together, follows, precedes, is_last, is_first, rest[:, 2]


def _choose_one(link: Tensor, none: Tensor, block: Tensor) -> tuple[Tensor, Tensor]:
    """Return the log probabilities that a block chooses each of its links, and that it chooses none."""
    link = (link - none.index_select(0, block)).clamp(-2 * MAX_SCORE, MAX_SCORE)
    totals = (sum_by_block(link.exp()[:, None], block, none[:, None])[:, 0] + 1).log()
    return link - totals.index_select(0, block), -totals


class Committee(nn.Module):
    """Averages the log probabilities of several networks, which err in different places."""

    def __init__(self, members: list[nn.Module]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = [member(*inputs) for member in self.members]
        return tuple(torch.stack(same).mean(0) for same in zip(*outputs, strict=True))
