"""The Celery application. Tasks carry only ids, and their outcome is in the database."""

from celery import Celery, signals
from kombu import Queue as BrokerQueue

from store.jobs import Queue
from store.settings import Settings
from workers import broker
from workers.logs import start_logging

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
    task_time_limit=settings.deadline_seconds,
    # In kilobytes. A process that a huge page has swollen is replaced.
    worker_max_memory_per_child=1_500_000,
    # ONNX Runtime and database connections do not survive a fork.
    worker_pool_start_method="spawn",
    worker_prefetch_multiplier=1,
    worker_proc_alive_timeout=60,
    worker_redirect_stdouts=False,
)
signals.setup_logging.connect(lambda **_: start_logging(), weak=False)
