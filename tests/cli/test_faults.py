"""Real processes that are interrupted, killed, short of disk, or run side by side."""

import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.toy_corpora import read_table, write_table
from textgraph.storage.workdir import Workdir

COMMANDS = {
    "build": ["build", "corpus.csv"],
    "train": ["train", "--seed", "1"],
    "classify": ["classify", "new.csv", "--output", "out.csv"],
}
NEW_ROWS = 30_000


@pytest.fixture
def desk(samples, qingdao_workdir, tmp_path):
    shutil.copytree(qingdao_workdir, tmp_path / ".textgraph")
    rows = read_table(samples / "qingdao/docs.csv")
    write_table(tmp_path / "corpus.csv", ["text", "label"], [[row["text"], row["label"]] for row in rows[:500]])
    write_table(tmp_path / "new.csv", ["text"], [[rows[row % 600]["text"]] for row in range(NEW_ROWS)])
    (tmp_path / "out.csv").write_text("earlier")
    return tmp_path


def start(name, desk, **options):
    command = [sys.executable, "-m", "textgraph", *COMMANDS[name]]
    return subprocess.Popen(command, cwd=desk, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def assert_usable(desk):
    folder = Workdir(desk / ".textgraph")
    assert len(folder.load_build().ids) in (500, 695)
    assert folder.load_model().predict(["垃圾桶满了没人清运"]).labels == ["垃圾"]
    assert (desk / "out.csv").read_bytes() == b"earlier" or len(read_table(desk / "out.csv")) == NEW_ROWS


def half_written(desk):
    return [path for folder in (desk, desk / ".textgraph") for path in folder.iterdir() if ".partial" in path.name]


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
@pytest.mark.parametrize("moment", ["working", "writing"])
def test_a_stopped_command_leaves_the_last_good_results(desk, name, blow, moment):
    process = start(name, desk, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    if moment == "working":
        process.stderr.readline()
    while moment == "writing" and process.poll() is None and not half_written(desk):
        time.sleep(0.0005)
    process.send_signal(blow)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert_usable(desk)
    assert blow == signal.SIGKILL or not half_written(desk)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_is_a_clear_error(desk, name):
    process = start(name, desk, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)))
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and " write " in errors and "Traceback" not in errors
    assert_usable(desk)
    assert sorted(path.name for path in (desk / ".textgraph").iterdir()) == [
        "textgraph-build.safetensors",
        "textgraph-latest",
        "textgraph-model-dgat.safetensors",
    ]


def test_commands_side_by_side_corrupt_nothing(desk):
    processes = [start(name, desk) for name in [*COMMANDS] * 2]
    errors = [process.communicate(timeout=200)[1] for process in processes]
    assert [process.returncode for process in processes] == [0] * 6, errors
    assert_usable(desk)


def test_a_closed_pipe_is_no_error_message(desk):
    command = f'"{sys.executable}" -m textgraph classify new.csv | head -n 1'
    result = subprocess.run(command, shell=True, cwd=desk, capture_output=True, text=True)
    assert "predicted" in result.stdout and "rror" not in result.stderr
