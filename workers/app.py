"""The Celery application. Tasks carry only ids, and their outcome is in the database."""

import os

from celery import Celery, signals
from kombu import Queue as BrokerQueue

from store.settings import Settings
from store.submissions.jobs import Queue
from workers import broker
from workers.logs import start_logging

# Celery lets these overrule its configuration, and they are meant for some other program.
for name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[name]

settings = Settings()
app = Celery("akhbar", include=["workers.tasks"])
app.conf.update(
    broker.configuration(settings),
    accept_content=["json"],
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    # Leases redeliver work. Late acknowledgement would do so too, and so double it.
    task_acks_late=False,
    task_default_queue=Queue.BULK.value,
    task_ignore_result=True,
    task_publish_retry=False,
    task_queues=[BrokerQueue(queue.value, routing_key=queue.value) for queue in Queue],
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)
signals.setup_logging.connect(lambda **_: start_logging(), weak=False)
