"""Runs JavaScript in a headless Chromium that has no network.

    with Chromium() as browser:
        browser.call("(html) => new DOMParser().parseFromString(html, 'text/html').title", page)

It speaks the DevTools protocol over a pair of pipes, so it opens no port and needs no package.
"""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import subprocess
import tempfile
from typing import Any

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# The descriptors on which Chromium reads commands and writes answers.
COMMANDS_FD = 3
ANSWERS_FD = 4


class ChromiumError(Exception):
    """The browser is missing or died, or a script threw."""


class Chromium:
    """One browser with one blank page. The variable CHROMIUM may name the program."""

    def __init__(self) -> None:
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        if program is None:
            raise ChromiumError("cannot find chromium: install it, or set CHROMIUM to its path")
        self._profile = tempfile.mkdtemp(prefix="tagwise-chromium-")
        self._start(program)
        self._pending = bytearray()
        self._last_id = 0
        self.version: str = self._request("Browser.getVersion", {})["product"]
        target = self._request("Target.createTarget", {"url": "about:blank"})
        self._page = self._request("Target.attachToTarget", {**target, "flatten": True})

    def __enter__(self) -> Chromium:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call(self, function: str, *arguments: Any) -> Any:
        """Calls a JavaScript function, given as source. Arguments and result travel as JSON."""
        expression = f"JSON.stringify(({function})(...{json.dumps(arguments)}) ?? null)"
        answer = self._request("Runtime.evaluate", {"expression": expression}, **self._page)
        if "exceptionDetails" in answer:
            raise ChromiumError(answer["result"].get("description", "the script threw"))
        return json.loads(answer["result"]["value"])

    def close(self) -> None:
        self._commands.close()  # Chromium exits when its commands end
        try:
            self._process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        os.close(self._answers)
        shutil.rmtree(self._profile, ignore_errors=True)

    def _start(self, program: str) -> None:
        its_commands, commands = os.pipe()
        self._answers, its_answers = os.pipe()
        self._commands = os.fdopen(commands, "wb")

        def move_pipes() -> None:
            # Either pipe may be sitting on the number that the other one needs.
            ends = (its_commands, its_answers)
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, ANSWERS_FD + 1) for end in ends]
            os.dup2(copies[0], COMMANDS_FD)
            os.dup2(copies[1], ANSWERS_FD)

        command = [program, *FLAGS, f"--user-data-dir={self._profile}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # it refuses to start as root otherwise
        self._process = subprocess.Popen(
            command,
            preexec_fn=move_pipes,
            close_fds=False,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(its_commands)
        os.close(its_answers)

    def _request(self, method: str, parameters: dict[str, Any], **session: str) -> Any:
        self._last_id += 1
        request = {"id": self._last_id, "method": method, "params": parameters, **session}
        self._commands.write(json.dumps(request).encode() + b"\0")
        self._commands.flush()
        while (message := self._receive()).get("id") != self._last_id:
            if message.get("method") == "Inspector.targetCrashed":
                raise ChromiumError("the page crashed")
        if "error" in message:
            raise ChromiumError(f"{method}: {message['error']['message']}")
        return message["result"]

    def _receive(self) -> Any:
        searched = 0
        while (end := self._pending.find(0, searched)) < 0:
            searched = len(self._pending)
            more = os.read(self._answers, 1 << 20)
            if not more:
                raise ChromiumError("Chromium exited")
            self._pending += more
        message = json.loads(self._pending[:end])
        del self._pending[: end + 1]
        return message
