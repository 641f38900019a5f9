import csv
import json
import shutil

import networkx as nx
import numpy as np
import pytest

from textgraph import TextGraphError
from textgraph.analysis import export
from textgraph.storage.workdir import Workdir

READERS = {".graphml": nx.read_graphml, ".gexf": nx.read_gexf}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("suffix", READERS)
def test_graphs_round_trip(cli, papers_workdir, samples, tmp_path, suffix):
    path = tmp_path / f"graph{suffix}"
    cli("export", "--output", path, "--workdir", papers_workdir)
    graph, rows = READERS[suffix](path), read(samples / "papers/docs.csv")
    assert list(graph) == [row["id"] for row in rows]
    for row in rows:
        node = graph.nodes[row["id"]]
        assert node.get("label", "") == row["label"] and row["text"].startswith(node["excerpt"].rstrip("…"))
    assert np.mean([graph.nodes[row["id"]]["predicted"] == row["label"] for row in rows if row["label"]]) > 0.8
    given = {frozenset(link.values()) for link in read(samples / "papers/links.csv")}
    assert {frozenset(ends) for *ends, name in graph.edges(data="graph") if name == "links"} == given
    assert {name for *_, name in graph.edges(data="graph")} == {"links", "keyword", "knn"}
    assert all(weight > 0 for *_, weight in graph.edges(data="weight"))


def test_the_keyword_topic_network_joins_texts_to_their_words(papers_workdir):
    build = Workdir(papers_workdir).load_build()
    graph, texts = export.network(build, None, ["keyword-topic"]), dict(zip(build.ids, build.texts, strict=True))
    assert graph.number_of_edges()
    for text, keyword in graph.edges():
        assert graph.nodes[keyword]["label"] in texts[text].lower() and graph.degree(keyword) > 1
    with pytest.raises(TextGraphError, match="Choose .*knn"):
        export.network(build, None, ["nothing"])


def test_awkward_text_from_a_build_alone(cli, tmp_path):
    ids = ["a\x01", "a\\u0001", "<b>&", "keyword:apple"]
    rows = [{"id": name, "text": f'apple \x02\uffff <pie> "{name}"'} for name in ids]
    (tmp_path / "docs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cli("build", tmp_path / "docs.jsonl", "--workdir", tmp_path)
    for suffix, reader in READERS.items():
        path = tmp_path / f"graph{suffix}"
        cli("export", "--output", path, "--workdir", tmp_path, "--graph", "keyword-topic", "--graph", "knn")
        texts = [node for _, node in reader(path).nodes(data=True) if node["kind"] == "text"]
        assert len(texts) == 4 and all("<pie>" in node["excerpt"] and "predicted" not in node for node in texts)


def test_embeddings_are_in_corpus_order(cli, papers_workdir, samples, tmp_path):
    cli("export", "--output", tmp_path / "vectors.npy", "--workdir", papers_workdir)
    texts = [row["text"] for row in read(samples / "papers/docs.csv")]
    afresh = Workdir(papers_workdir).load_build().analysis.stages.featurise(texts, ["topics"]).nodes.features["topics"]
    np.testing.assert_allclose(np.load(tmp_path / "vectors.npy", allow_pickle=False), afresh, atol=1e-5)


def test_the_work_folder_is_never_overwritten(cli, papers_workdir, tmp_path):
    folder = Workdir(shutil.copytree(papers_workdir, tmp_path / "work"))
    before = folder.build_file.read_bytes()
    (tmp_path / "link.npy").symlink_to(folder.build_file)
    for output in tmp_path / "link.npy", folder.build_file:
        assert cli("export", "--output", output, "--workdir", folder.path, check=False).returncode == 1
    assert folder.build_file.read_bytes() == before
