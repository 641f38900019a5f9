import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BROWSER_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # the network is off
]


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "corpora"


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, check=True, **options):
        """Fail on any warning, which users would not see, and on any error that has no message of its own."""
        command = [sys.executable, "-m", "textgraph", *map(str, arguments)]
        options["env"] = options.get("env", os.environ) | {"PYTHONWARNINGS": "default"}
        result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
        assert not re.search("Traceback|Warning|failed unexpectedly", result.stderr), result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    return run


def _trained(cli, corpus, tmp_path_factory):
    workdir = tmp_path_factory.mktemp(corpus.name)
    cli("build", corpus, "--workdir", workdir)
    cli("train", "--workdir", workdir)
    return workdir


@pytest.fixture(scope="session")
def qingdao_workdir(cli, samples, tmp_path_factory):
    return _trained(cli, samples / "qingdao", tmp_path_factory)


@pytest.fixture(scope="session")
def papers_workdir(cli, samples, tmp_path_factory):
    return _trained(cli, samples / "papers", tmp_path_factory)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)
