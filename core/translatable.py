"""English text that is passed on or stored, and translated only when it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def translatable(template: str) -> str:
    """Return the literal unchanged. The mark lets the tests check that it has a translation."""
    return template


@dataclass(frozen=True)
class Message:
    """A template with its values apart: `Message(translatable("Page %(n)s failed."), {"n": 7})`."""

    template: str
    # A value may itself be a message.
    values: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        """Return the message in English."""
        return self.template % self.values if self.values else str(self.template)
