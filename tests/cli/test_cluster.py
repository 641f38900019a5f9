"""A real Dask scheduler and two worker processes, on this machine's loopback address."""

import socket
import subprocess
import sys
import time

import pandas as pd
import pytest

from tests.toy_corpora import read_table, write_table
from textgraph import Project
from textgraph.storage import files
from textgraph.storage.workdir import Workdir

distributed = pytest.importorskip("distributed")


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    address, dask = free_address(), [sys.executable, "-m", "dask"]
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", *local]
    commands = [[*dask, "scheduler", "--host", address, *local], worker, worker]
    processes = [
        subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path_factory.mktemp("dask"))
        for command in commands
    ]
    try:
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield address, client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_build_is_the_same_on_a_cluster(cli, cluster, samples, qingdao_workdir, tmp_path):
    cli("build", samples / "qingdao", "--workdir", tmp_path, "--scheduler", cluster[0])
    assert files.stamp(Workdir(tmp_path).build_file) == files.stamp(Workdir(qingdao_workdir).build_file) != ""


def test_names_link_columns_and_the_network_are_the_same_on_a_cluster(cluster, samples, tmp_path):
    docs = pd.read_csv(samples / "qingdao/docs.csv", usecols=["text", "label"])
    docs["sender"] = [f"S{row % 150}" for row in range(len(docs))]
    docs.loc[::20, "text"] = "魅力之城" + docs.text[::20]
    near, far = Project(tmp_path / "near"), Project(tmp_path / "far", scheduler=cluster[0])
    for project in near, far:
        project.build(docs, link_column="sender")
    assert near.built.stamp == far.built.stamp and "魅力之城" in far.built.analysis.tokens.words

    near.train("dgat")
    new = docs.assign(text=docs.text.str[:8])
    expected = near.classify(new, top_k=3)
    pd.testing.assert_frame_equal(Project(tmp_path / "near", scheduler=cluster[0]).classify(new, top_k=3), expected)
    assert expected.keywords.str.contains("魅力之城").any()
    assert (near.classify(new.drop(columns="sender")).confidence != expected.confidence).any()
    near.model.scorer.consultants.clear()
    assert (near.classify(new).confidence != expected.confidence).any()


def test_no_row_is_lost_or_repeated_when_a_worker_dies(cli, cluster, samples, qingdao_workdir, tmp_path):
    address, client, workers = cluster
    texts = [row["text"] for row in read_table(samples / "qingdao/docs.csv")]
    new = write_table(
        tmp_path / "new.csv", ["id", "text"], [[row, f"{texts[row % 695]} {row}"] for row in range(150_000)]
    )
    arguments = ["classify", str(new), "--workdir", str(qingdao_workdir), "--output"]
    command = [sys.executable, "-m", "textgraph", *arguments, tmp_path / "far.csv", "--scheduler", address]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    assert "Classifying" in process.stderr.readline()
    while not all(client.processing().values()):
        assert process.poll() is None
        time.sleep(0.01)
    workers[0].kill()
    errors = process.communicate(timeout=200)[1]
    assert process.returncode == 0 and len(client.nthreads()) == 1, errors
    cli(*arguments, tmp_path / "near.csv")
    assert (tmp_path / "far.csv").read_bytes() == (tmp_path / "near.csv").read_bytes()


def test_a_missing_scheduler_is_named(cli, samples, tmp_path):
    address = free_address()
    result = cli("build", samples / "papers", "--workdir", tmp_path, "--scheduler", address, check=False)
    assert result.returncode == 1 and f"No Dask scheduler answers at {address}" in result.stderr
