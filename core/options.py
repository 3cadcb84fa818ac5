"""What a user can choose about a reading."""

from dataclasses import dataclass

from core.errors import AkhbarError

LAYOUTS = ("page", "line")
DEFAULT_RATIO = 0.25
MAX_SENTENCES = 1_000_000


def check_layout(layout: str) -> str:
    if layout not in LAYOUTS:
        raise AkhbarError(f"The layout must be one of: {', '.join(LAYOUTS)}.")
    return layout


@dataclass(frozen=True)
class Length:
    """How long a summary is: a share of the sentences, or a number of them."""

    ratio: float | None = None
    sentences: int | None = None

    def __post_init__(self) -> None:
        if self.ratio is not None and self.sentences is not None:
            raise AkhbarError("Give a ratio or a number of sentences, not both.")
        if self.ratio is not None and not 0 < self.ratio <= 1:
            raise AkhbarError("The ratio must be above 0 and at most 1.")
        if self.sentences is not None and not 1 <= self.sentences <= MAX_SENTENCES:
            raise AkhbarError(f"The number of sentences must be from 1 to {MAX_SENTENCES}.")

    def of(self, available: int) -> int:
        wanted = self.sentences or int((self.ratio or DEFAULT_RATIO) * available + 0.5)
        return min(available, max(1, wanted))
