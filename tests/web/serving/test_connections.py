import socket
import threading
from contextlib import contextmanager

import pytest
import waitress
from waitress import wasyncore

from tests.support.services import until
from web.serving.connections import SPARE_CONNECTIONS, RoomMakingChannel, ThreadForEachRequest

REQUEST = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"


def large_answer(environ, start_response):
    start_response("200 OK", [])
    return [bytes(12 << 20)]


@contextmanager
def serving(**settings):
    sockets, stop, threads = {}, threading.Event(), ThreadForEachRequest()
    server = waitress.create_server(
        large_answer,
        map=sockets,
        _dispatcher=threads,
        host="127.0.0.1",
        port=0,
        channel_request_lookahead=1,
        outbuf_high_watermark=1 << 20,
        outbuf_overflow=16 << 20,
        **settings,
    )
    server.channel_class = RoomMakingChannel

    def serve():
        while not stop.is_set():
            wasyncore.poll2(0.05, sockets)
        wasyncore.close_all(sockets)

    (thread := threading.Thread(target=serve)).start()
    try:
        yield server
    finally:
        stop.set()
        thread.join()
        threads.shutdown()


def connect(server):
    return socket.create_connection(("127.0.0.1", server.effective_port), timeout=60)


def only_channel(server):
    until(lambda: server.active_channels)
    [channel] = server.active_channels.values()
    return channel


@pytest.mark.parametrize("requests", [1, 3])
def test_a_client_that_stops_reading_times_out_however_many_requests_it_has_sent(requests):
    with serving() as server, connect(server) as client:
        channel = only_channel(server)
        client.sendall(REQUEST * requests)
        until(lambda: channel.total_outbufs_len)
        server.adj.channel_timeout = server.adj.cleanup_interval = server.next_channel_cleanup = 0
        until(lambda: not channel.connected and not server.task_dispatcher.active_count)


def test_a_client_that_stops_reading_makes_room_on_a_full_server():
    # The server has two sockets of its own.
    with serving(connection_limit=SPARE_CONNECTIONS + 3) as server, connect(server) as client:
        channel = only_channel(server)
        client.sendall(REQUEST * 3)
        until(lambda: channel.total_outbufs_len and channel.is_blocked_by_client)
        with connect(server):
            until(lambda: not channel.connected)
