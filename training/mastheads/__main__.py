"""Fit the rankers of dates, names and page numbers: `python -m training.mastheads`."""

import click

from core.furniture.ranker import SHIPPED
from training.mastheads.real import read_real_pages
from training.mastheads.recipe import fit_rankers, made_up_examples, real_examples


@click.command()
def main() -> None:
    """Fit the rankers to made-up pages and to all the labelled real ones."""
    real = [examples for page in read_real_pages() for examples in real_examples(page)]
    fit_rankers(made_up_examples() + real).save(SHIPPED)


if __name__ == "__main__":
    main()
