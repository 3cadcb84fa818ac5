"""A mark for English text that is stored or passed on, and translated only when it is shown."""


def translatable(template: str) -> str:
    """Return the literal unchanged. The mark lets the tests check that it has a translation.

    Values are filled in afterwards: `translatable("Page %(number)s failed.") % {"number": 7}`.
    """
    return template
