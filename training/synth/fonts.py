"""Typefaces, and words rendered in them at a known core height."""

import random
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np
import regex
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont, features

from training.paths import FONTS

SYSTEM = Path("/usr/share/fonts")
# Rendered words are HEIGHT tall, with the shirorekha's top at TOP and the baseline CORE below it.
HEIGHT, TOP, CORE = 60, 18, 24

# Each family's share of the lines. Newspapers set their text in faces with modulated strokes.
DEVANAGARI = {
    "NotoSerifDevanagari-*": 5,
    "NotoSansDevanagari-*": 3,
    "AnnapurnaSIL-*": 7,
    "Shobhika-*": 3,
    "sahadeva.*": 4,
    "nakula.*": 2,
    "chandas*": 2,
    "kalimati.*": 1.5,
    "samanata.*": 1,
    "Lohit-Devanagari.*": 1.5,
    "Gargi.*": 0.6,
    "Sarai.*": 1.5,
    "Samyak-Devanagari.*": 1,
    "Aksharyogini2*": 3,
    "halant-deva*": 3,
    "martel-deva*": 2,
    "karma-deva*": 2,
    "mukta-deva*": 2.5,
    "hind-deva*": 1.5,
    "yantramanav-deva*": 1.5,
    "biryani-deva*": 1,
    "inknut-antiqua-deva*": 1,
    "khand-deva*": 2,
    "teko-deva*": 0.7,
    "rajdhani-deva*": 0.7,
    "poppins-deva*": 1,
    "baloo-2-deva*": 1,
    "kalam-deva*": 1,
}
LATIN = (
    "LiberationS*",
    "FreeSerif*",
    "FreeSans*",
    "DejaVuSerif*",
    "NimbusRoman-*.otf",
    "NimbusSans*.otf",
    "C059-*.otf",
    "P052-*.otf",
    "URWBookman-*.otf",
    "URWGothic-*.otf",
    "AnnapurnaSIL-*",
    "Shobhika-*",
    "NotoSerif-Condensed*",
    "*-latin-[4-7]00*",
)
# These draw Latin figures at the Devanagari digits' code points.
LATIN_DIGITS = ("hind", "khand", "poppins", "rajdhani", "teko")
_RUNS = regex.compile(r"[\u0900-\u097f\u200c\u200d]+|[₹●■•]|[^\u0900-\u097f₹●■•]+")
_AKSHARAS = regex.compile(r"(?:\p{L}\u093c?\u094d[\u200c\u200d]?)*.\p{M}*")


@dataclass(frozen=True)
class Font:
    path: Path

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset(map(chr, TTFont(self.path, lazy=True).getBestCmap())) | {
            "\u200c",
            "\u200d",
        }

    @cache  # noqa: B019 (fonts live as long as the process)
    def sized(self, probe: str, height: int) -> tuple[ImageFont.FreeTypeFont, int]:
        """The font in which `probe` is `height` tall, and how far it drops below the baseline."""
        _, top, _, bottom = ImageFont.truetype(self.path, 200).getbbox(probe, anchor="ls")
        font = ImageFont.truetype(self.path, 200 * height / (bottom - top))
        return font, round(bottom * height / (bottom - top))

    @cache  # noqa: B019
    def stem(self, probe: str) -> float:
        """The thickness of an upright stroke, in core heights."""
        mask = self.sized(probe, 60)[0].getmask(probe)
        row = np.array(mask).reshape(mask.size[::-1])[mask.size[1] * 85 // 100]
        return float(row.sum()) / 255 / 60


@dataclass(frozen=True)
class Face:
    """A Devanagari font and the Latin font that is set with it."""

    devanagari: Font
    latin: Font
    cap_height: int = CORE
    language: str = "hi"
    variants: tuple[str, ...] = ()

    def render(self, word: str, tracking: int = 0) -> np.ndarray:
        """Ink coverage, cropped left and right. Tracking breaks the shirorekha, as metal type does."""
        pieces = _RUNS.findall(word)
        if tracking:
            pieces = [akshara for run in pieces for akshara in _AKSHARAS.findall(run)]
        image = Image.new("L", (40 + 40 * len(word), HEIGHT))
        draw, x, variants = ImageDraw.Draw(image), 20.0, list(self.variants) or None
        for piece in pieces:
            font, drop = self._font_for(piece)
            draw.text(
                (x, TOP + CORE - drop),
                piece,
                255,
                font,
                "ls",
                language=self.language,
                features=variants,
            )
            if len(pieces) > 1:
                x += font.getlength(piece, language=self.language, features=variants) + tracking
        ink = np.asarray(image)
        left, _, width, _ = cv2.boundingRect(ink)
        return ink[:, left : left + max(width, 1)].copy()

    def _font_for(self, piece: str) -> tuple[ImageFont.FreeTypeFont, int]:
        if "\u0900" <= piece[0] <= "\u097f":
            covered = self.devanagari.characters.issuperset(piece) and not (
                self.devanagari.path.name.startswith(LATIN_DIGITS) and regex.search("[०-९]", piece)
            )
            return (self.devanagari if covered else find("Shobhika-Regular*")[0]).sized("प", CORE)
        covered = self.latin.characters.issuperset(piece)
        return (self.latin if covered else find("DejaVuSans.ttf")[0]).sized("H", self.cap_height)


@cache
def find(pattern: str) -> list[Font]:
    if not features.check("raqm"):
        raise RuntimeError("Pillow cannot shape Devanagari without Raqm: install libfribidi0.")
    paths = {p.name: p for root in (SYSTEM, FONTS) for p in sorted(root.rglob(pattern))}
    fonts = [
        Font(p) for name, p in paths.items() if p.suffix in (".ttf", ".otf") and "Thin" not in name
    ]
    if not fonts:
        raise RuntimeError(f"No font matches {pattern}: run training/fetch_fonts.sh.")
    return fonts


def random_face(rng: random.Random, weights: tuple[float, float] = (0.0, 1.0)) -> Face:
    """A face whose stems lie in the range, in core heights: text is near 0.12, bold above 0.18."""
    while True:
        devanagari = rng.choice(find(rng.choices(list(DEVANAGARI), list(DEVANAGARI.values()))[0]))
        if weights[0] <= devanagari.stem("प") <= weights[1]:
            break
    candidates = [rng.choice(find(rng.choice(LATIN))) for _ in range(4)]
    latin = min(
        candidates,
        key=lambda font: (
            abs(font.stem("I") - devanagari.stem("प"))
            + 0.05 * bool(regex.search("Italic|Ita|Oblique", font.path.name))
        ),
    )
    language = rng.choices(["hi", "mr", "ne"], [8, 1.5, 0.5])[0]
    # Annapurna's stylistic sets hold the older shapes of अ, झ, ण, क्ष and the digits.
    is_old = devanagari.path.name.startswith("Annapurna") and rng.random() < 0.7
    variants = tuple(f"ss{n:02}" for n in range(1, 16) if is_old and rng.random() < 0.65)
    return Face(devanagari, latin, rng.choice([20, 22, 24, 24, 26, 28]), language, variants)
