"""One log format for every process."""

import logging


def start_logging() -> None:
    """Log Akhbar's own progress, and only the warnings of libraries."""
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(name)s: %(message)s", level=logging.WARNING
    )
    for package in ("akhbar", "store", "web", "workers"):
        logging.getLogger(package).setLevel(logging.INFO)
    # It warns whenever two requests arrive together.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
