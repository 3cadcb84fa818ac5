"""The tasks, and the chain that takes a page through four of them."""

from contextvars import ContextVar

from celery import Signature, chain
from celery.exceptions import Ignore

from store.job_queue.jobs import Claim, Order, Stage
from workers import leases
from workers.app import app
from workers.leases import Host

# A lower number is taken first, and a chain's later tasks have 0. A host therefore finishes its pages
# before it starts others, and its scratch folder holds one page for each process.
NEW_JOB_PRIORITY = 3

# The host that this process runs tasks for.
current_host: ContextVar[Host] = ContextVar("current_host")


@app.task(name="akhbar.preprocess")
def preprocess(job_id: int) -> None:
    """Render a page and make it ready to be read."""
    _run(job_id, Stage.PREPROCESS)


@app.task(name="akhbar.segment")
def segment(job_id: int) -> None:
    """Find a page's lines, pictures and rules."""
    _run(job_id, Stage.SEGMENT)


@app.task(name="akhbar.recognize")
def recognize(job_id: int) -> None:
    """Read a page's lines, and assemble them into stories."""
    _run(job_id, Stage.RECOGNIZE)


@app.task(name="akhbar.summarize")
def summarize(job_id: int) -> None:
    """Summarise and store a page's stories. A document's last one also joins them and ends it."""
    _run(job_id, Stage.SUMMARIZE)


@app.task(name="akhbar.learn")
def learn(job_id: int) -> None:
    """Fit a collection's SVM on its verified lines."""
    _run(job_id, Stage.LEARN)


@app.task(name="akhbar.send")
def send(job_id: int) -> None:
    """Make a briefing, mail it and keep it."""
    _run(job_id, Stage.SEND)


def tasks_for(order: Order) -> Signature:
    """Return a page's chain, or the one task of any other job."""
    job_id, start = order.job_id, {"queue": order.queue, "priority": NEW_JOB_PRIORITY}
    if order.stage is Stage.LEARN:
        return learn.si(job_id).set(**start)
    if order.stage is Stage.SEND:
        return send.si(job_id).set(**start)
    if order.stage is Stage.SUMMARIZE:
        # A document has to be ended, and no page's chain did it: the last page failed, for example.
        return summarize.si(job_id).set(**start)
    return chain(
        preprocess.si(job_id).set(**start),
        segment.si(job_id),
        recognize.si(job_id),
        summarize.si(job_id),
    )


def _run(job_id: int, stage: Stage) -> None:
    if not leases.run(current_host.get(), job_id, stage, _do_stage):
        # This ends the chain. If the job needs another attempt, the dispatcher sends a new one.
        raise Ignore


def _do_stage(host: Host, held: Claim) -> Claim | None:
    # The dispatcher never loads the engine. A worker loads it under a claim, so a failure is recorded.
    from workers import stages

    work: dict[Stage, leases.Work] = {
        Stage.PREPROCESS: stages.preprocess,
        Stage.SEGMENT: stages.segment,
        Stage.RECOGNIZE: stages.recognize,
        Stage.SUMMARIZE: stages.summarize if held.page else stages.end_document,
        Stage.LEARN: stages.learn,
        Stage.SEND: stages.send,
    }
    return work[held.stage](host, held)
