"""An S3 server in memory, which can be as limited, slow or broken as real providers are."""

import re
import threading
import time
from contextlib import contextmanager
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class _Handler(BaseHTTPRequestHandler):
    """Lists nothing and has no bulk delete, and so denies access to what is not there."""

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        usual = {
            "Content-Length": len(body),
            "ETag": '"1"',
            "Last-Modified": formatdate(usegmt=True),
        }
        for name, value in (usual | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def refuse(self, status, code):
        self.answer(status, f"<Error><Code>{code}</Code></Error>".encode())

    def serve(self):
        server, objects, key = self.server, self.server.objects, unquote(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.on_request(self.command)
        if server.refusal:
            self.refuse(*server.refusal)
        elif self.command == "POST":
            self.refuse(501, "NotImplemented")
        elif self.command == "DELETE":
            objects.pop(key, None)
            self.answer(204)
        elif source := self.headers.get("x-amz-copy-source"):
            objects[key] = objects["/" + unquote(source)]
            self.answer(200, b"<CopyObjectResult></CopyObjectResult>")
        elif self.command == "PUT":
            time.sleep(server.seconds_to_receive)
            objects[key] = body
            self.answer(200)
        elif key not in objects:
            self.refuse(403, "AccessDenied")
        else:
            self.send_range(objects[key])

    def send_range(self, data):
        if self.command == "HEAD":
            self.answer(200, data)
            return
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        if part := data[first : last + 1]:
            span = f"bytes {first}-{first + len(part) - 1}/{len(data)}"
            self.answer(206, part, **{"Content-Range": span})
        else:
            self.refuse(416, "InvalidRange")

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve


@contextmanager
def running():
    """Yield the server. Its `variables` lead a client to it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.objects, server.refusal, server.seconds_to_receive = {}, None, 0
        server.on_request = lambda method: None
        server.variables = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
            "AWS_ACCESS_KEY_ID": "key",
            "AWS_SECRET_ACCESS_KEY": "secret",
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
