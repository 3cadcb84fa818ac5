"""How long it takes to give many files one paper and date, in the table of details."""

import time

from benchmarks.back_ends import BACK_ENDS, installation
from store import accounts, schema
from store.database import Database
from tests.support.archive import Archive, jumping_pages
from tests.support.portal import PASSWORD, Portal

# Each row gives so many of the files a new paper, and this date.
ROUNDS = ((1000, "1998"), (200, "1997"), (1000, "1995-05-12"))


def run_on(back_end: str) -> None:
    with installation(back_end) as (settings, _):
        schema.migrate(database := Database(settings))
        with database.write() as session:
            users = {"one": accounts.add_user(session, "one", PASSWORD)}
        archive, portal = Archive(database, users), Portal(database, settings, users)
        # Every file holds a pointer to or from another page.
        pages, most = jumping_pages(), max(count for count, _ in ROUNDS)
        ids = [archive.add(pages[n % 2], name=f"scan{n}.tif").id for n in range(most)]
        browser = portal.browser("one")
        for count, date in ROUNDS:
            started = time.process_time()
            answer = browser.post("/details", ticked=ids[:count], title=f"paper {date}", date=date)
            assert answer.status_code == 303
            seconds = time.process_time() - started
            print(f"{back_end}: {count} files given {date}: {seconds:.2f} s of CPU", flush=True)
        database.engine.dispose()


def run() -> None:
    for back_end in BACK_ENDS:
        run_on(back_end)
