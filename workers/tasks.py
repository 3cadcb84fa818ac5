"""The tasks, and the chain that takes a page through them."""

from functools import cache
from typing import TYPE_CHECKING

from celery import Signature, Task, chain

from store.database import Database
from store.submissions.jobs import Order, Stage
from workers import leases
from workers.app import app, settings

if TYPE_CHECKING:
    from workers.stages import Turn

_CHAINED = (Stage.PREPROCESS, Stage.SEGMENT, Stage.RECOGNIZE, Stage.SUMMARIZE)


@cache
def _database() -> Database:
    return Database(settings)


def _run(task: Task, job_id: int, stage: Stage) -> None:
    """Do a job's stage and any that follow in the same turn, and take those off the chain."""

    @cache
    def turn() -> "Turn":
        # Imported under the claim: the dispatcher never needs the engine, and a broken one counts.
        from workers.stages import Turn

        return Turn(_database(), settings)

    left = leases.run(_database(), settings, job_id, stage, lambda held: turn().do(held))
    # Celery keeps the tasks to come in reverse order, so the summary is the first.
    to_come = len(_CHAINED) - _CHAINED.index(left) if left else 0
    task.request.chain = (task.request.chain or [])[:to_come]


@app.task(name="akhbar.preprocess", bind=True)
def preprocess(task: Task, job_id: int) -> None:
    """Render a page and make it ready to be read."""
    _run(task, job_id, Stage.PREPROCESS)


@app.task(name="akhbar.segment", bind=True)
def segment(task: Task, job_id: int) -> None:
    """Find a page's lines, pictures and rules."""
    _run(task, job_id, Stage.SEGMENT)


@app.task(name="akhbar.recognize", bind=True)
def recognize(task: Task, job_id: int) -> None:
    """Read, assemble and store a page."""
    _run(task, job_id, Stage.RECOGNIZE)


@app.task(name="akhbar.summarize", bind=True)
def summarize(task: Task, job_id: int) -> None:
    """Join a document's stories, and end the document."""
    _run(task, job_id, Stage.SUMMARIZE)


@app.task(name="akhbar.learn", bind=True)
def learn(task: Task, job_id: int) -> None:
    """Fit a collection's SVM on its verified lines."""
    _run(task, job_id, Stage.LEARN)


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
    return chain(step.set(queue=order.queue) for step in steps[_CHAINED.index(order.stage) :])
