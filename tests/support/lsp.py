"""A plain JSON-RPC client for the sidecar. It shares no code with pygls, so a fault cannot cancel itself."""

import itertools
import json
import subprocess
import threading
from pathlib import Path

from tests.support.cli import DEADLINE_S, POSTIL


class Client:
    def __init__(self, postil, command=(POSTIL, "lsp")):
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=postil.home.parent,
            env=postil.env(),
        )
        self.inbox = []
        self.answers_requests = True
        self._ids = itertools.count(1)
        self._versions = itertools.count(1)
        self._arrived = threading.Condition()
        self._sending = threading.Lock()
        self._ended = False
        threading.Thread(target=self._read, daemon=True).start()

    def initialize(self, *folders, encoding="utf-16", capabilities=None, **params):
        self.capabilities = self.request(
            "initialize",
            {
                "processId": None,
                "rootUri": None,
                "workspaceFolders": [
                    {"uri": Path(each).as_uri(), "name": Path(each).name} for each in folders
                ],
                "capabilities": {"general": {"positionEncodings": [encoding]}, **(capabilities or {})},
                **params,
            },
        )["capabilities"]
        self.notify("initialized", {})
        return self

    def request(self, method, params=None):
        reply = self.reply(self.start(method, params))
        assert "error" not in reply, reply
        return reply["result"]

    def error(self, method, params=None):
        return self.reply(self.start(method, params))["error"]

    def start(self, method, params=None):
        id_ = next(self._ids)
        self.send({"id": id_, "method": method, **({} if params is None else {"params": params})})
        return id_

    def reply(self, id_):
        return self._take(lambda message: "method" not in message and message.get("id") == id_)

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def notification(self, method, wanted=lambda params: True):
        """Wait for one that was not taken before."""
        return self._take(
            lambda message: message.get("method") == method and wanted(message.get("params"))
        ).get("params")

    def server_request(self, method):
        return self._take(lambda message: message.get("method") == method)

    def open(self, path, text=None, language="python"):
        uri = path if isinstance(path, str) else path.as_uri()
        text = path.read_bytes().decode() if text is None else text
        item = {"uri": uri, "languageId": language, "version": next(self._versions), "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return uri

    def change(self, uri, text, start=None, end=None):
        """Replace the whole text or, with (line, character) pairs, a range."""
        span = {"range": {"start": position(*start), "end": position(*(end or start))}} if start else {}
        document = {"uri": uri, "version": next(self._versions)}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text, **span}]}
        )

    def hover(self, uri, line, character):
        """The card's Markdown, or None."""
        found = self.request(
            "textDocument/hover", {"textDocument": {"uri": uri}, "position": position(line, character)}
        )
        return found and found["contents"]["value"]

    def send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_bytes(self, body):
        with self._sending:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def close(self):
        try:
            self.process.stdin.close()
            self.process.wait(DEADLINE_S)
        except BrokenPipeError:
            pass
        finally:
            self.process.kill()

    def _take(self, wanted):
        with self._arrived:
            self._arrived.wait_for(lambda: self._ended or any(map(wanted, self.inbox)), DEADLINE_S)
            found = next(filter(wanted, self.inbox), None)
            assert found, f"Never came. Instead: {self.inbox[-5:]}"
            self.inbox.remove(found)
            return found

    def _read(self):
        length = 0
        while line := self.process.stdout.readline():
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                message = json.loads(self.process.stdout.read(length))
                if "method" in message and "id" in message and self.answers_requests:
                    self.send({"id": message["id"], "result": None})
                with self._arrived:
                    self.inbox.append(message)
                    self._arrived.notify_all()
        with self._arrived:
            self._ended = True
            self._arrived.notify_all()


def position(line, character):
    return {"line": line, "character": character}
