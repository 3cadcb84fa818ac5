"""The brokers' order of delivery, and their addresses: any data folder, and Redis over TLS."""

import subprocess

import pytest
from celery import Celery
from kombu import Queue as BrokerQueue
from kombu.exceptions import OperationalError

from store.job_queue.jobs import Queue
from store.settings import Settings
from tests.support.needs import program
from tests.support.services import free_port, listening, until
from workers import broker
from workers.tasks import NEW_JOB_PRIORITY


def app_for(settings):
    app = Celery(set_as_current=False)
    app.conf.update(broker.configuration(settings))
    return app


@pytest.mark.parametrize("name", ["my%20scans", "पुराने अंक", "a?b#c;d+e@f"])
def test_the_embedded_broker_works_in_a_folder_with_any_name(tmp_path, name):
    settings = Settings(data_dir=tmp_path / name)
    assert broker.empty_queues(app_for(settings)) == list(Queue)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("kind", ["embedded", "redis"])
def test_started_pages_come_first_and_the_shared_queues_take_turns(kind, request):
    url = request.getfixturevalue("redis").url if kind == "redis" else None
    received = []
    with app_for(Settings(broker_url=url)).connection_for_write() as connection:
        for name in ("bulk", "bulk", "bulk", "interactive", "interactive", "host", "host"):
            priority = None if name == "host" else NEW_JOB_PRIORITY
            connection.Producer().publish(name, routing_key=name, priority=priority)
        queues = [BrokerQueue(name, no_declare=True) for name in ("bulk", "interactive", "host")]
        with connection.Consumer(queues, callbacks=[lambda body, _: received.append(body)]):
            while len(received) < 7:
                connection.drain_events(timeout=10)
    assert (received[:2], received[6]) == (["host", "host"], "bulk")
    assert received[2] == received[4] != received[3] == received[5]


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    """Return the port of a server whose certificate names 127.0.0.1 alone, and that certificate."""
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    making = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out certificate"
        " -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([program("openssl"), *making.split()], cwd=folder, check=True)
    serving = (
        f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no"
        " --tls-cert-file certificate --tls-key-file key"
    )
    with subprocess.Popen([program("redis-server"), *serving.split()], cwd=folder) as process:
        try:
            until(lambda: listening(port))
            yield port, folder / "certificate"
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("host", "query", "is_accepted"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "?ssl_ca_certs={certificate}", True),
        ("localhost", "?ssl_ca_certs={certificate}", False),
        ("localhost", "?ssl_cert_reqs=none", True),
    ],
)
def test_redis_over_tls_must_have_a_trusted_certificate_with_its_name(
    tls_redis, host, query, is_accepted
):
    port, certificate = tls_redis
    url = f"rediss://{host}:{port}/0{query.format(certificate=certificate)}"
    with app_for(Settings(broker_url=url)).connection_for_write() as connection:
        if is_accepted:
            assert connection.default_channel.client.ping()
        else:
            with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
                connection.ensure_connection(max_retries=0)
