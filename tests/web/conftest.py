import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest


@dataclass
class App:
    folder: Path
    process: subprocess.Popen
    address: str
    client: httpx.Client

    def status(self, until=lambda status: not status["busy"]):
        for _ in range(1_200):
            if until(status := self.client.get("/status").json()):
                return status
            time.sleep(0.1)
        raise AssertionError(status)

    def label(self, identifier, *labels):
        return self.client.post("/label", json={"ids": [identifier], "labels": labels})


@pytest.fixture(scope="session")
def running_app():
    @contextmanager
    def run(folder, *options, env=None):
        """A real `textgraph app`, which must log no error."""
        command = [sys.executable, "-m", "textgraph", "app", folder, *(options or ["--no-browser"])]
        with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", env=env) as process:
            try:
                printed = "".join(process.stderr.readline() for _ in range(3))
                assert (found := re.search(r"(http://127\.0\.0\.1:\d+)/#token=(\S+)", printed)), printed
                headers = {"Authorization": f"Bearer {found[2]}"}
                with httpx.Client(base_url=found[1], headers=headers, timeout=60, trust_env=False) as client:
                    yield App(folder, process, found[0], client)
            finally:
                process.send_signal(signal.SIGINT)
            assert "Traceback" not in (log := process.communicate(timeout=60)[1]), log  # it waits for the worker too

    return run
