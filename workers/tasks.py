"""The tasks, and the chain that takes a page through them."""

from functools import cache

from celery import Signature, chain
from celery.exceptions import Ignore

from store.database import Database
from store.settings import Settings
from store.submissions.jobs import Claim, Order, Stage
from workers import leases
from workers.app import app, settings


@cache
def _database() -> Database:
    return Database(settings)


def _run(job_id: int, stage: Stage) -> None:
    """Do a job's stage, and end the chain unless it is to go on."""
    if not leases.run(_database(), settings, job_id, stage, _work):
        raise Ignore


def _work(database: Database, held: Claim, settings: Settings) -> bool:
    # Imported under the claim: the dispatcher never needs the engine, and a broken one counts.
    from workers.stages import WORK

    return WORK[held.stage](database, held, settings)


@app.task(name="akhbar.preprocess")
def preprocess(job_id: int) -> None:
    _run(job_id, Stage.PREPROCESS)


@app.task(name="akhbar.segment")
def segment(job_id: int) -> None:
    _run(job_id, Stage.SEGMENT)


@app.task(name="akhbar.recognize")
def recognize(job_id: int) -> None:
    _run(job_id, Stage.RECOGNIZE)


@app.task(name="akhbar.summarize")
def summarize(job_id: int) -> None:
    _run(job_id, Stage.SUMMARIZE)


@app.task(name="akhbar.learn")
def learn(job_id: int) -> None:
    _run(job_id, Stage.LEARN)


def rest_of_chain(order: Order) -> Signature:
    """Return the tasks from the job's stage on. Only a last page reaches the summary."""
    if order.stage is Stage.LEARN:
        return learn.si(order.job_id).set(queue=order.queue)
    steps = [
        preprocess.si(order.job_id),
        segment.si(order.job_id),
        recognize.si(order.job_id),
        summarize.si(order.summary_id),
    ]
    return chain(step.set(queue=order.queue) for step in steps[list(Stage).index(order.stage) :])
