from email.message import EmailMessage

import pytest

from core.errors import AkhbarError
from store.mail_settings import SmtpServer
from store.settings import Settings
from tests.support.mail import LOGIN, Mailbox, check_login, tls_for
from workers import smtp


def send(url):
    message = EmailMessage()
    message.set_content("A test.")
    with smtp.connected(Settings(smtp_url=url, mail_from="desk@example.org")) as server:
        return server.send(message, ["chief@example.org"], lambda: None)


@pytest.fixture(params=["smtp", "smtps"])
def serving(request, tmp_path, monkeypatch):
    """Runs a server with TLS and a login, and tries to send through it."""

    def attempt(name="127.0.0.1", is_trusted=True, login=LOGIN):
        context = tls_for(name, tmp_path / "authority.pem")
        if is_trusted:
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        options = {"tls_context": context, "require_starttls": True, "auth_required": True}
        if request.param == "smtps":
            options = {"ssl_context": context, "auth_require_tls": False}
        with Mailbox().running(authenticator=check_login, **options) as mailbox:
            try:
                send(f"{request.param}://{login}@127.0.0.1:{mailbox.port}")
            except smtp.MailError as error:
                assert mailbox.messages == []
                return str(error)
            return len(mailbox.messages)

    return attempt


def test_mail_goes_over_tls_with_a_login(serving):
    assert serving() == 1


@pytest.mark.parametrize("fault", [{"is_trusted": False}, {"name": "mail.example.org"}])
def test_a_certificate_that_is_not_trusted_or_is_anothers_stops_it(serving, fault):
    assert "CERTIFICATE_VERIFY_FAILED" in serving(**fault)


def test_a_wrong_password_is_reported_without_repeating_it(serving):
    problem = serving(login="desk:hunter2")
    assert ("535" in problem, "hunter2" in problem) == (True, False)


def test_plain_text_goes_only_to_loopback(monkeypatch):
    hosts = ["localhost", "::1", "127.0.0.2", "localhost.example.org", "192.0.2.1"]
    assert [SmtpServer(host, 25, False, "", "").is_loopback for host in hosts] == [True] * 3 + [
        False
    ] * 2
    monkeypatch.setattr(SmtpServer, "is_loopback", False)
    with Mailbox().running() as mailbox, pytest.raises(smtp.MailError, match="does not offer TLS"):
        send(f"smtp://{LOGIN}@127.0.0.1:{mailbox.port}")
    assert mailbox.messages == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("smtp_url", "mail.example.org"),
        ("smtp_url", "smtp://desk:hunter2/x@mail.example.org"),
        ("mail_from", "desk"),
        ("mail_from", "desk@example.org\nBcc: x@example.org"),
        ("public_url", "news.example.org"),
    ],
)
def test_a_wrong_setting_is_named_without_its_password(name, value):
    with pytest.raises(AkhbarError, match=f"AKHBAR_{name.upper()} must look like") as raised:
        Settings(**{name: value})
    assert "hunter2" not in str(raised.value)
