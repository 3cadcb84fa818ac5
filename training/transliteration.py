"""Learn how Devanagari words are typed in Latin letters: `python -m training.transliteration`."""

import lzma
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import click
import numpy as np
import regex
import torch
from torch import nn

from core.search.keys import spelling, word_key
from core.search.transliteration import HISTORY, MODEL, SIDE, Transliterator, letter_windows
from training.paths import CHECKPOINTS, data_set

# One Latin letter writes at most this many Devanagari characters, as x writes क्स.
MAX_PIECE = 3
# A piece that is written less often than this comes from a faulty pair or an irregular word.
MIN_PIECE_COUNT = 12
ALIGNMENT_ROUNDS = 6
EMBEDDING, HIDDEN, BATCH, EPOCHS = 24, 320, 512, 7
# One word in this many is held out, to choose the search's margin on.
HELD_OUT = 60
# An attested pair with a lower log probability than this is listed as irregular.
IRREGULAR = -4.5
_DEVANAGARI = regex.compile(r"[\u0900-\u0963]{1,20}")
_LATIN = regex.compile("[a-z]{1,24}")


class Pair(NamedTuple):
    latin: str
    devanagari: str
    # Whether enough people wrote it for it to be no slip.
    is_attested: bool


def rows_of(name: str) -> list[list[str]]:
    """Return the rows of a set of names, without its heading."""
    with lzma.open(data_set(f"names/{name}.tsv.xz"), "rt", encoding="utf-8") as file:
        return [line.rstrip("\n").split("\t") for line in file][1:]


def load_pairs() -> list[Pair]:
    """Return the pairs of all three sets, without any word of Dakshina's test set."""
    found = [Pair(en, hi, int(n) > 1) for hi, en, n in rows_of("hi-xlit-dakshina-train")]
    found += [Pair(en, hi, int(n) > 2) for hi, en, n in rows_of("hi-person-name-words-eci")]
    for devanagari, latin, *_ in rows_of("places-lgd-devanagari"):
        if len(words := latin.lower().split()) == len(devanagari.split()):
            found += [Pair(*pair, True) for pair in zip(words, devanagari.split(), strict=True)]
    test_words = {spelling(row[0]) for row in rows_of("hi-xlit-dakshina-test")}
    pairs = {
        Pair(latin, spelling(devanagari), is_attested)
        for latin, devanagari, is_attested in found
        if _LATIN.fullmatch(latin) and _DEVANAGARI.fullmatch(devanagari)
    }
    return sorted(pair for pair in pairs if pair.devanagari not in test_words)


def align(pairs: Sequence[Pair]) -> dict[Pair, list[str]]:
    """Return what each Latin letter of each pair writes, found by expectation maximisation."""
    numbers: dict[str | None, int] = {None: 0}
    by_shape = defaultdict(list)
    for pair in pairs:
        if len(pair.devanagari) <= MAX_PIECE * len(pair.latin):
            by_shape[len(pair.latin), len(pair.devanagari)].append(pair)
    groups = []
    for (_, length), own in by_shape.items():
        letters = np.array([list(pair.latin.encode()) for pair in own]) - ord("a")
        # The piece of each size that ends at each place of each word.
        pieces = [
            numbers.setdefault(word[end - size : end] if size <= end else None, len(numbers))
            for _, word, _ in own
            for size in range(MAX_PIECE + 1)
            for end in range(length + 1)
        ]
        groups.append((own, letters, np.reshape(pieces, (len(own), MAX_PIECE + 1, length + 1))))
    chances = np.tile([0 if p is None else 0.1 ** abs(len(p) - 1) for p in numbers], (26, 1))
    for _ in range(ALIGNMENT_ROUNDS):
        counts = np.zeros_like(chances)
        for _, letters, pieces_of in groups:
            _count_pieces(counts, chances, letters, pieces_of)
        chances = counts / counts.sum(axis=1, keepdims=True)
    return {
        pair: written
        for own, letters, pieces_of in groups
        for pair, written in zip(own, _best_pieces(chances, own, letters, pieces_of), strict=True)
    }


def _steps(reached: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Return (words, sizes, ends): the chance of reaching each end by one more piece of each size."""
    return np.stack([np.roll(reached, size, axis=1) for size in range(MAX_PIECE + 1)], 1) * chances


def _count_pieces(
    counts: np.ndarray, chances: np.ndarray, letters: np.ndarray, pieces: np.ndarray
) -> None:
    """Add how often each letter is expected to write each piece, in words of one shape."""
    reached, after = np.zeros((2, len(letters), pieces.shape[2]))
    reached[:, 0] = after[:, -1] = 1
    steps = []
    for column in letters.T:
        steps.append(_steps(reached, chances[column[:, None, None], pieces]))
        reached = steps[-1].sum(axis=1)
    total = reached[:, -1, None, None] + 1e-300
    for column, step in zip(letters.T[::-1], steps[::-1], strict=True):
        places = column[:, None, None], pieces
        np.add.at(counts, places, step * after[:, None] / total)
        onward = chances[places] * after[:, None]
        after = np.sum([np.roll(onward[:, n], -n, axis=1) for n in range(MAX_PIECE + 1)], axis=0)


def _best_pieces(
    chances: np.ndarray, pairs: Sequence[Pair], letters: np.ndarray, pieces: np.ndarray
) -> list[list[str]]:
    reached = np.zeros((len(letters), pieces.shape[2]))
    reached[:, 0], sizes = 1, []
    for column in letters.T:
        step = _steps(reached, chances[column[:, None, None], pieces] + 1e-12 * (pieces > 0))
        sizes.append(step.argmax(axis=1))
        reached = step.max(axis=1)
    ends = [np.full(len(letters), pieces.shape[2] - 1)]
    for size in sizes[::-1]:
        ends.insert(0, ends[0] - size[np.arange(len(letters)), ends[0]])
    return [
        [pair.devanagari[cuts[n] : cuts[n + 1]] for n in range(len(pair.latin))]
        for pair, cuts in zip(pairs, np.transpose(ends).tolist(), strict=True)
    ]


class Network(nn.Module):
    """The network that `Transliterator.log_probabilities` runs."""

    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(27, EMBEDDING)
        self.written = nn.Embedding(pieces + 1, EMBEDDING)
        self.from_letters = nn.Linear((2 * SIDE + 1) * EMBEDDING, HIDDEN)
        self.from_written = nn.Linear(HISTORY * EMBEDDING, HIDDEN, bias=False)
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, pieces)

    def forward(self, windows: torch.Tensor, histories: torch.Tensor) -> torch.Tensor:
        hidden = self.from_letters(self.letters(windows).flatten(1))
        hidden = (hidden + self.from_written(self.written(histories).flatten(1))).relu()
        return self.output(hidden + self.second(hidden).relu())

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the weights under the names that the engine uses."""
        tensors = {
            "letters": self.letters.weight,
            "written": self.written.weight,
            "from_letters": self.from_letters.weight.T,
            "from_written": self.from_written.weight.T,
            "first_bias": self.from_letters.bias,
            "second": self.second.weight.T,
            "second_bias": self.second.bias,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
        }
        return {name: t.detach().contiguous().half().numpy() for name, t in tensors.items()}


def examples(aligned: dict[Pair, list[str]], pieces: Sequence[str]) -> list[torch.Tensor]:
    """Return, with a row for each letter of each pair, its window, its history and its piece."""
    number = {piece: n for n, piece in enumerate(pieces)}
    histories = []
    for written in aligned.values():
        numbers = [len(pieces)] * HISTORY + [number[piece] for piece in written]
        histories += [numbers[n : n + HISTORY + 1] for n in range(len(written))]
    windows = np.concatenate([letter_windows(pair.latin) for pair in aligned])
    rows = torch.from_numpy(np.array(histories))
    return [torch.from_numpy(windows).long(), rows[:, :-1], rows[:, -1]]


def train(network: Network, rows: Sequence[torch.Tensor], resume: bool) -> None:
    """Fit the network, with a checkpoint after each epoch."""
    windows, histories, targets = rows
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.15, fused=True)
    steps = -(-len(targets) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, EPOCHS * steps, pct_start=0.1)
    checkpoint = CHECKPOINTS / "transliteration.pt"
    parts: list[Any] = [network, optimiser, schedule]
    if resume:
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    for epoch in range(schedule.last_epoch // steps, EPOCHS):
        order = torch.randperm(len(targets), generator=torch.Generator().manual_seed(epoch))
        total = 0.0
        for batch in order.split(BATCH):
            logits = network(windows[batch], histories[batch])
            loss = nn.functional.cross_entropy(logits, targets[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / steps:.3f}", flush=True)
        CHECKPOINTS.mkdir(exist_ok=True)
        torch.save([part.state_dict() for part in parts], checkpoint)


def pair_scores(
    network: Network, pairs: Sequence[Pair], rows: Sequence[torch.Tensor]
) -> list[float]:
    """Return the log probability of each pair whose letters these rows are."""
    with torch.no_grad():
        losses = [
            nn.functional.cross_entropy(network(windows, histories), targets, reduction="none")
            for windows, histories, targets in zip(*(r.split(4096) for r in rows), strict=True)
        ]
    starts = np.cumsum([0, *(len(pair.latin) for pair in pairs[:-1])])
    return list(-np.add.reduceat(torch.cat(losses).numpy(), starts))


def _as_array(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


def report(held_out: Sequence[Pair]) -> None:
    """Print how many held-out pairs are found, and with how many spellings, at several margins."""
    model = Transliterator.load(MODEL)
    for margin in (5, 6.5, 8):
        lists = [model.spellings(pair.latin, margin) for pair in held_out]
        found = [
            word_key(pair.devanagari) in map(word_key, spellings)
            for pair, spellings in zip(held_out, lists, strict=True)
        ]
        tried = np.mean([len(spellings) for spellings in lists])
        print(f"margin {margin}: {np.mean(found):.1%} of {len(found)}, {tried:.0f} spellings each")


@click.command()
@click.option("--resume", is_flag=True, help="Go on from the last finished epoch.")
def main(resume: bool) -> None:
    """Train core/models/transliteration.npz."""
    torch.manual_seed(0)
    every = load_pairs()
    held_out = {pair for pair in every if zlib.crc32(pair.devanagari.encode()) % HELD_OUT == 0}
    pairs = [pair for pair in every if pair not in held_out]
    aligned = align(pairs)
    counts = Counter(piece for written in aligned.values() for piece in written)
    usual = {piece for piece, count in counts.items() if count >= MIN_PIECE_COUNT}
    aligned = {pair: written for pair, written in aligned.items() if usual.issuperset(written)}
    pieces = sorted(usual)
    print(f"{len(aligned)} of {len(pairs)} pairs, {len(pieces)} pieces", flush=True)
    rows = examples(aligned, pieces)
    train(network := Network(len(pieces)), rows, resume)
    scores = dict(zip(aligned, pair_scores(network, list(aligned), rows), strict=True))
    irregular = defaultdict(list)
    for pair in pairs:
        if pair.is_attested and scores.get(pair, -np.inf) < IRREGULAR:
            irregular[pair.latin].append(pair.devanagari)
    lines = "\n".join(" ".join([latin, *words]) for latin, words in irregular.items())
    arrays = network.arrays() | {
        "pieces": _as_array("\n".join(pieces)),
        "irregular": _as_array(lines),
    }
    np.savez_compressed(MODEL, allow_pickle=False, **arrays)
    report(sorted(held_out))


if __name__ == "__main__":
    main()
