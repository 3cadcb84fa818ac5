"""The tasks, and the chain that takes a page through them."""

from functools import cache

from celery import Signature, chain
from celery.exceptions import Ignore

from store.database import Database
from store.jobs import Order, Stage
from workers import leases
from workers.app import app, settings


@cache
def _database() -> Database:
    return Database(settings)


def _run(job_id: int, stage: Stage, work: str) -> None:
    def load_and_work(*arguments: object) -> bool:
        # Imported under the claim: the dispatcher never needs the engine, and a broken one counts.
        from workers import stages

        return bool(getattr(stages, work)(*arguments))

    if not leases.run(_database(), settings, job_id, stage, load_and_work):
        raise Ignore


@app.task(name="akhbar.preprocess")
def preprocess(job_id: int) -> None:
    _run(job_id, Stage.PREPROCESS, "preprocess")


@app.task(name="akhbar.segment")
def segment(job_id: int) -> None:
    _run(job_id, Stage.SEGMENT, "segment")


@app.task(name="akhbar.recognize")
def recognize(job_id: int) -> None:
    _run(job_id, Stage.RECOGNIZE, "recognize")


@app.task(name="akhbar.summarize")
def summarize(job_id: int) -> None:
    _run(job_id, Stage.SUMMARIZE, "summarize")


@app.task(name="akhbar.learn")
def learn(job_id: int) -> None:
    _run(job_id, Stage.LEARN, "learn_from_corrections")


def rest_of_chain(order: Order) -> Signature:
    """From the job's stage on. Only a document's last page gets as far as the summary."""
    if order.stage is Stage.LEARN:
        return learn.si(order.job_id).set(queue=order.queue)
    steps = [
        preprocess.si(order.job_id),
        segment.si(order.job_id),
        recognize.si(order.job_id),
        summarize.si(order.summary_id),
    ]
    return chain(step.set(queue=order.queue) for step in steps[list(Stage).index(order.stage) :])
