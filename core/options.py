"""What a user can choose about a reading."""

from dataclasses import dataclass

from core.errors import AkhbarError

LAYOUTS = ("page", "line", "character")
# The first of each is the default.
LINE_MODELS = ("print", "handwriting")
CHARACTER_MODELS = ("devanagari", "bangla", "latin", "tamil", "telugu", "gujarati", "gurmukhi")
MODEL_SUFFIX = ".npz"
DEFAULT_RATIO = 0.25
MAX_SENTENCES = 1_000_000


@dataclass(frozen=True)
class Mode:
    """What an image holds, and the model that reads it."""

    layout: str = LAYOUTS[0]
    model: str = LINE_MODELS[0]

    @classmethod
    def of(cls, layout: str, model: str | None = None, allow_file: bool = False) -> "Mode":
        """With `allow_file`, a character model may be a path, which a server must never accept."""
        if layout not in LAYOUTS:
            raise AkhbarError(f"The layout must be one of: {', '.join(LAYOUTS)}.")
        names = CHARACTER_MODELS if layout == "character" else LINE_MODELS
        may_be_file = allow_file and layout == "character"
        if model and model not in names and not (may_be_file and model.endswith(MODEL_SUFFIX)):
            raise AkhbarError(
                f"With the layout '{layout}', the model must be one of: {', '.join(names)}"
                + (
                    f", or a {MODEL_SUFFIX} file from `akhbar characters train`."
                    if may_be_file
                    else "."
                )
            )
        return cls(layout, model or names[0])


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
