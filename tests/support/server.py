"""A server of the test's own on loopback. It runs on a thread, and so shares the loaded kernels."""

import json
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from threading import Event, Thread

from hazari_ai._web.offer import Offer
from hazari_ai._web.server import Server, access_for, listen

PATIENCE = 240  # seconds; a first request may have to compile
LOOPBACK = "127.0.0.1"
JSON = {"Content-Type": "application/json"}


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    text: str

    @property
    def json(self):
        assert self.status == 200, self.text
        return json.loads(self.text)

    def refusal(self, status=422):
        """The message of a request that was refused as it should be."""
        assert self.status == status, self.text
        (key, message), *others = json.loads(self.text).items()
        assert (key, others) == ("error", []) and message and "\n" not in message
        return message


class Served:
    """It can be stopped, and started again on the same port."""

    def __init__(self, offer=None, token=False, max_trainings=0, origins=()):
        self.access, self.port = access_for(LOOPBACK, token, origins), 0
        self._made_with = (offer or Offer(), self.access, max_trainings, None)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def address(self):
        return f"http://{LOOPBACK}:{self.port}"

    def start(self):
        listener, is_ready = listen(LOOPBACK, self.port), Event()
        self.port, self._server = listener.getsockname()[1], Server(*self._made_with)
        self._thread = Thread(target=self._server.serve_on, args=(listener, is_ready.set))
        self._thread.daemon = True
        self._thread.start()
        assert is_ready.wait(PATIENCE)

    def stop(self):
        self._server.should_exit = True
        self._thread.join(PATIENCE)
        assert not self._thread.is_alive()

    def begin(self, method, path, body=None, headers=None):
        """A connection on which the request has been sent."""
        connection = HTTPConnection(LOOPBACK, self.port, timeout=PATIENCE)
        sent = json.dumps(body) if isinstance(body, dict | list) else body
        connection.request(method, path, sent, JSON | (headers or {}))
        return connection

    def get(self, path, headers=None):
        return reply_on(self.begin("GET", path, None, headers))

    def post(self, path, body, headers=None):
        return reply_on(self.begin("POST", path, body, headers))


def reply_on(connection):
    try:
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read().decode())
    finally:
        connection.close()
