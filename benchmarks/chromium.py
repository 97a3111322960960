"""Drives Chromium by its DevTools pipe, since the benchmarks install no test tools."""

import json
import os
import select
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_PATIENCE_SECONDS = 120
_OPTIONS = (
    "--headless --no-first-run --disable-gpu --remote-debugging-pipe --window-size=1280,860 "
    "--disable-background-networking --disable-component-update --disable-sync --no-proxy-server"
)


class Tab:
    def __init__(self, commands: int, answers: int) -> None:
        self._commands, self._answers = commands, answers
        self._unread, self._count = b"", 0
        self._target = ""
        self._renew()

    def _renew(self) -> None:
        """A new tab for each page: Chromium may never answer a navigation that overtakes another."""
        self._session: dict[str, str] = {}
        old, self._target = self._target, self.send("Target.createTarget", url="about:blank")["targetId"]
        if old:
            self.send("Target.closeTarget", targetId=old)
        self._session = self.send("Target.attachToTarget", targetId=self._target, flatten=True)

    def send(self, method: str, **params: object) -> Any:
        self._count += 1
        message = {"id": self._count, "method": method, "params": params} | self._session
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._count:
            pass
        if "error" in answer:
            raise RuntimeError(f"Chromium refused {method}: {answer['error']}")
        return answer["result"]

    def evaluate(self, script: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"A page failed: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def until(self, condition: str) -> None:
        """Returns once a frame has been drawn in which the condition holds."""
        self.evaluate(
            "(async () => { const frame = () => new Promise(requestAnimationFrame);"
            f"do await frame(); while (!({condition})); await frame(); }})()"
        )

    def open(self, url: str, usable: str) -> float:
        """The seconds until the page has run its scripts and drawn what is `usable`."""
        self._renew()
        started = time.perf_counter()
        self.send("Page.navigate", url=url)
        self.until(f"document.readyState === 'complete' && {usable}")
        return time.perf_counter() - started

    def type(self, keys: str) -> None:
        for key in keys:
            self.send("Input.dispatchKeyEvent", type="keyDown", key=key, text=key)
            self.send("Input.dispatchKeyEvent", type="keyUp", key=key)

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            is_ready = select.select([self._answers], [], [], _PATIENCE_SECONDS)[0]
            if not (more := is_ready and os.read(self._answers, 65536)):
                raise RuntimeError("Chromium stopped answering.")
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)


@contextmanager
def browsing(program: str, profile: Path) -> Iterator[Tab]:
    (its_input, commands), (answers, its_output) = os.pipe(), os.pipe()
    # Chromium reads descriptor 3 and writes 4.
    start = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null', "sh", program, f"--user-data-dir={profile}"]
    if os.geteuid() == 0:
        start.append("--no-sandbox")  # as root it will not start with one
    process = subprocess.Popen(
        [*start, *_OPTIONS.split()], stdin=its_input, stdout=its_output, stderr=subprocess.DEVNULL
    )
    os.close(its_input)
    os.close(its_output)
    try:
        yield Tab(commands, answers)
    finally:
        os.close(commands)  # on which it shuts down, with its children
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()
        process.wait()
        os.close(answers)
