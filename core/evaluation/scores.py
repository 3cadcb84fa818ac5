"""Named percentages that are summed over pages before they are divided."""

from dataclasses import dataclass, field


@dataclass
class Scores:
    """For each measure, a count and the total that it is a share of."""

    fractions: dict[str, tuple[float, float]] = field(default_factory=dict)

    def add(self, measure: str, count: float, total: float = 1) -> None:
        """Add to a measure's count and total."""
        old_count, old_total = self.fractions.get(measure, (0, 0))
        self.fractions[measure] = (old_count + count, old_total + total)

    def __add__(self, other: "Scores") -> "Scores":
        both = Scores(dict(self.fractions))
        for measure, (count, total) in other.fractions.items():
            both.add(measure, count, total)
        return both

    def percentages(self) -> dict[str, float]:
        """Return each measure that had anything to count, to two decimal places."""
        return {
            measure: round(100 * count / total, 2)
            for measure, (count, total) in self.fractions.items()
            if total
        }
