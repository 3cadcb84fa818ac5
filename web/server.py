"""The production WSGI server."""

import resource
import signal
from contextlib import suppress
from typing import Any

import waitress
from waitress.server import BaseWSGIServer

from core.errors import AkhbarError
from store import accounts
from store.database import Database
from web.app import MAX_REQUEST, create_app
from web.upload_gate import BODY_IN_MEMORY, gated_channel

# Each large file of a form waits in a temporary file of its own, and a form may hold thousands.
OPEN_FILES = 10_240


def _allow_more_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class Server:
    """Listens as soon as it is made, so that a busy port is refused before anything else starts."""

    def __init__(self, database: Database, host: str, port: int) -> None:
        self._database, self._host = database, host
        proxy: dict[str, Any] = {}
        if count := database.settings.proxies:
            proxy = {
                "trusted_proxy": "*",
                "trusted_proxy_count": count,
                "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
            }
        _allow_more_open_files()
        app, listeners = create_app(database), dict[int, Any]()
        try:
            self._server = waitress.create_server(
                app,
                map=listeners,
                inbuf_overflow=BODY_IN_MEMORY,
                host=host,
                port=port,
                threads=8,
                ident="Akhbar",
                max_request_body_size=MAX_REQUEST,
                recv_bytes=1 << 18,
                asyncore_use_poll=True,
                **proxy,
            )
        except (OSError, ValueError) as error:
            raise AkhbarError(
                "Cannot listen on %(host)s, port %(port)s: %(cause)s. Choose another --host or --port.",
                host=host,
                port=port,
                cause=str(error),
            ) from error
        channel = gated_channel(app)
        for listener in listeners.values():
            if isinstance(listener, BaseWSGIServer):
                listener.channel_class = channel

    def run(self) -> None:
        """Serve until Ctrl-C or SIGTERM."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self._host, self._host)
        port = getattr(self._server, "effective_port", None) or self._server.effective_listen[0][1]
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        with self._database.write() as session:
            token = accounts.new_setup_token(session)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # A hang-up that `nohup` has masked stays masked.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, signal.default_int_handler)
        print(f"Akhbar is at {url}", flush=True)
        if token:
            print(
                f"Create the first admin with this one-time link: {url}/setup/{token}", flush=True
            )
        self._server.run()
