"""`akhbar evaluate`: accuracy on labelled or corrected pages."""

import json
import sys
from pathlib import Path

import click

from akhbar.commands import language_option, workers_option
from akhbar.folders import find_scans
from akhbar.output_index import unedited_result_checker
from akhbar.progress import progress_bar, warn, warn_of_notices
from core.errors import AkhbarError
from core.evaluation.scores import Scores
from core.options import LINE_MODELS, Length, Mode

MEANINGS = {
    "articles": "stories that came out whole",
    "precision": "articles found that are whole stories",
    "headlines": "headlines found whole and alone",
    "headline_cer": "wrong characters in those headlines",
    "text_placed": "running text in its own story",
    "adverts_kept_out": "advert text in no story",
    "dates": "printed dates given rightly",
    "wrong_dates": "pages given another date",
    "titles": "papers' names given rightly",
    "wrong_titles": "pages given another name",
    "cer": "wrong characters in verified text",
    "wer": "wrong words in verified text",
    "words_missed": "typed words not found",
    "numbers_missed": "typed numbers not found",
    "words_extra": "words found that were not typed",
}


@click.command()
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=click.Choice(LINE_MODELS), default=LINE_MODELS[0], show_default=True)
@language_option
@workers_option
@click.option("--each", is_flag=True, help="Also give each page's figures and its missed stories.")
@click.option("--json", "as_json", is_flag=True, help="Print the percentages as one JSON object.")
def evaluate(
    labels: Path, model: str, language: str, workers: int, each: bool, as_json: bool
) -> None:
    """Read the pages in the folder LABELS, and score them against the labels beside them.

    Each scan has a NAME.json, such as the portal exports for corrected pages, or its whole text
    as NAME.txt. Exits with 1 if any page could not be scored.
    """
    from core.evaluation.folders import find_samples
    from core.files.reading import read_files

    if not labels.is_dir():
        raise AkhbarError("%(path)s is not a folder. If it is a zip, unpack it first.", path=labels)
    samples, problems = find_samples(labels, list(find_scans(labels)), unedited_result_checker())
    for problem in problems:
        warn(problem)
    if not samples:
        raise AkhbarError("%(path)s has no scan with labels that can be used.", path=labels)
    mode, total, failed = Mode.of("page", model, language=language), Scores(), bool(problems)
    scored = []
    with progress_bar("Reading pages") as report:
        outcomes = read_files([sample.scan for sample in samples], mode, Length(), workers, report)
        for sample, outcome in zip(samples, outcomes, strict=True):
            if isinstance(outcome, AkhbarError):
                warn(f"{sample.scan}: {outcome} It is scored as an empty page.")
                document, failed = None, True
            else:
                document = outcome.document
                failed |= warn_of_notices(sample.scan, outcome.notices)
            try:
                scores, misses = sample.score(document)
            except AkhbarError as error:
                warn(f"{sample.scan}: {error}")
                failed = True
                continue
            total += scores
            scored.append(sample)
            if each:
                warn("\n  ".join([f"{sample.scan}: {json.dumps(scores.percentages())}", *misses]))
    print(json.dumps(total.percentages()) if as_json else _table(total, len(scored)))
    if unchecked := sum(sample.has_unchecked_layout for sample in scored):
        warn(f"Pages whose stories are not scored, as they were not approved: {unchecked}")
    sys.exit(int(failed))


def _table(scores: Scores, page_count: int) -> str:
    percentages = scores.percentages()
    lines = [f"Pages scored: {page_count}"]
    for measure, meaning in MEANINGS.items():
        if measure in percentages:
            count, total = scores.fractions[measure]
            is_length = measure in ("text_placed", "adverts_kept_out")
            counts = "" if is_length else f" ({count:.0f} of {total:.0f})"
            lines.append(f"{measure:<17}{percentages[measure]:>7.2f}%  {meaning}{counts}")
    if "cer" not in percentages:
        lines.append("The running text is not scored, as no line of it is marked as verified.")
    return "\n".join(lines)
