"""Visarga and colon are one shape in most type, so spelling decides."""

import regex

_COLON = regex.compile(r"(?<=[\d\p{P}]|[ािीूेैोौं])ः(?!\p{L})|^ः")
_VISARGA = regex.compile(
    r"(?<=(?:^|\P{L})(?:अत|पुन|प्रात|प्राय|नम|स्वत|क्रमश|छ|शनै)|(?:त[या]|\p{L}{2}\p{M}*त|श)(?<=वत|णत|यत|लत|ंतत|षत|रश|दश)):"
    r"|(?<=^(?:दु|नि|अंत|मन)):(?=\p{L})"
)
_STRAY_VISARGA = regex.compile(r"(?<=^|[\s\d\p{P}A-Za-z])ः")


def stray_visargas_as_colons(printed: str) -> str:
    """Return the shapes with a colon for each visarga that follows no Devanagari letter."""
    return _STRAY_VISARGA.sub(":", printed) if "ः" in printed else printed


def resolve_visargas(text: str) -> str:
    """Return a word with each visarga or colon made the one that its spelling calls for."""
    return _VISARGA.sub("ः", _COLON.sub(":", text)) if ":" in text or "ः" in text else text
