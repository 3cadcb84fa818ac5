import io
import tempfile

from werkzeug.datastructures import Headers

from web.serving import public_cache
from web.serving.helper_processes import Answer
from web.serving.public_cache import PublicCache


class Application:
    """Answers each path with its own name, from a file on disk."""

    def __init__(self, **headers):
        self.made, self.cache, self.headers = [], PublicCache(), headers

    def get(self, path):
        environ = {"REQUEST_METHOD": "GET", "PATH_INFO": path, "QUERY_STRING": ""}
        return self.cache.answer(environ, self._answer).body

    def _answer(self, environ):
        if "HTTP_IF_NONE_MATCH" in environ:
            return Answer("304 Not Modified", Headers(), io.BytesIO())
        self.made.append(path := environ["PATH_INFO"])
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        file.write(path.encode())
        usual = {"ETag": '"1"', "Content-Length": len(path), "Cache-Control": "public, no-cache"}
        return Answer("200 OK", Headers(usual | self.headers), file)


def test_two_visitors_read_one_kept_file_at_their_own_pace():
    application = Application()
    one, other = application.get("/abcd"), application.get("/abcd")
    assert [one.read(2), other.read(4), one.read(), other.read()] == [b"/a", b"/abc", b"bcd", b"d"]
    assert application.made == ["/abcd"]


def test_the_answer_that_was_used_longest_ago_makes_room(monkeypatch):
    monkeypatch.setattr(public_cache, "MAX_BYTES", 4)
    application = Application()
    for path in ("/a", "/b", "/a", "/c", "/a", "/b", "/large", "/large", "/b"):
        application.get(path)
    assert application.made == ["/a", "/b", "/c", "/b", "/large", "/large"]


def test_what_is_private_or_sets_a_cookie_is_not_kept():
    for headers in ({"Cache-Control": "private, no-cache"}, {"Set-Cookie": "a=b"}):
        application = Application(**headers)
        application.get("/a"), application.get("/a")
        assert application.made == ["/a", "/a"]
