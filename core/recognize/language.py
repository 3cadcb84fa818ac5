"""The old home of core.languages.lexicon."""

from core.languages.lexicon import EDGE, LanguageModel, tokens

__all__ = ["EDGE", "LanguageModel", "tokens"]
