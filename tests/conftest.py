import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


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
