"""A real mail server on loopback, which keeps what it is sent."""

import email
import ssl
from contextlib import contextmanager
from email import policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.services import free_port

USER, SECRET = "desk", "p@ss/word"
LOGIN = "desk:p%40ss%2Fword"


class Mailbox:
    def __init__(self):
        self.port, self.envelopes = free_port(), []
        # The answers to give in place of 250: for these recipients, and for a whole message.
        self.refusals, self.data_answer = {}, None
        self.before_answering = lambda: None

    @property
    def messages(self):
        return [
            email.message_from_bytes(one.content, policy=policy.default) for one in self.envelopes
        ]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if self.data_answer:
            return self.data_answer
        self.envelopes.append(envelope)
        self.before_answering()
        return "250 OK"

    @contextmanager
    def running(self, **options):
        server = Controller(
            self, "127.0.0.1", self.port, ready_timeout=60, server_hostname="localhost", **options
        )
        server.start()
        try:
            yield self
        finally:
            server.stop()


def check_login(server, session, envelope, mechanism, given):
    return AuthResult(
        success=(given.login, given.password) == (USER.encode(), SECRET.encode()), handled=False
    )


def tls_for(name, authority_file):
    """Return a server's context for this host name, and write its authority's certificate."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(context)
    authority.cert_pem.write_to_path(authority_file)
    return context
