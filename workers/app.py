"""The Celery application. Tasks carry only ids, and their outcome is in the database."""

import os

from celery import Celery, signals
from kombu import Queue as BrokerQueue

from store.job_queue.jobs import Queue
from store.settings import Settings
from workers import broker
from workers.logs import start_logging

# Celery lets these overrule its configuration, and they are meant for some other program.
for name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[name]

app = Celery("akhbar", include=["workers.tasks"])
app.conf.update(
    accept_content=["json"],
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    # Leases redeliver work. Late acknowledgement would do so too, and so double it.
    task_acks_late=False,
    task_default_queue=Queue.BULK.value,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)
signals.setup_logging.connect(lambda **_: start_logging(), weak=False)


def configure(settings: Settings, host_name: str | None = None) -> None:
    """Connect the application to the broker. A worker process also gives the name of its host.

    The tasks that such a process sends, which are the later steps of its chains, go to that host's
    own queue, because only that host has the page's pixels.
    """
    queues = [BrokerQueue(queue.value, routing_key=queue.value) for queue in Queue]
    if host_name:
        # Redis would keep a declaration for ever, though its host were long gone.
        queues.append(BrokerQueue(host_name, routing_key=host_name, no_declare=True))
        app.conf.task_routes = {"akhbar.*": {"queue": host_name}}
    app.conf.update(broker.configuration(settings), task_queues=queues)
