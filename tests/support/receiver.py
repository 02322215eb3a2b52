"""An HTTP endpoint on loopback that the server calls."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers["content-length"]))
        receiver.requests.append((dict(self.headers), body))
        receiver.is_answering.wait()
        status, answer = receiver.answers.pop(0) if receiver.answers else (200, {})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Gives its `answers` in turn, and then 200. Keeps the headers and bodies of `requests`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.answers, self.is_answering = [], [], threading.Event()
        self.url = f"http://localhost:{self.server_port}/endpoint"

    def __enter__(self):
        self.is_answering.set()
        threading.Thread(target=self.serve_forever).start()
        return self

    def __exit__(self, *_):
        self.is_answering.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The server may have hung up on an answer that was held back."""
