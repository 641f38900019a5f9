"""The benchmarks, on generated files in each data set's own format."""

import json
import pickle

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from tests.toy_graphs import NEURAL, texts
from textgraph.bench import run_bench, trial
from textgraph.bench.splits import PAPER_SPLITS, draw_split
from textgraph.core.errors import TextGraphError
from textgraph.core.recipe import load_recipe


def ring(count):
    """Joins rows of one class."""
    return [(node, (node + 3) % count) for node in range(count)]


def write_planetoid(raw, name):
    raw.mkdir(parents=True)
    x, y = csr_matrix(texts(600).features["words"]), np.eye(3)[np.arange(600) % 3]
    parts = {"x": x[:30], "y": y[:30], "allx": x[:540], "ally": y[:540], "tx": x[540:], "ty": y[540:]}
    for part, value in (parts | {"graph": {node: [other] for node, other in ring(600)}}).items():
        (raw / f"ind.{name}.{part}").write_bytes(pickle.dumps(value))
    (raw / f"ind.{name}.test.index").write_text("".join(f"{node}\n" for node in range(540, 600)))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("planetoid")
    write_planetoid(root / "Cora/raw", "cora")
    return root


@pytest.fixture(scope="module")
def ppi(tmp_path_factory):
    raw = tmp_path_factory.mktemp("ppi") / "raw"
    raw.mkdir()
    for seed, (part, graphs) in enumerate([("train", 3), ("valid", 1), ("test", 2)]):
        count = 30 * graphs
        links = [{"source": a + 30 * graph, "target": b + 30 * graph} for graph in range(graphs) for a, b in ring(30)]
        nodes = [{"id": node} for node in range(count)]
        (raw / f"{part}_graph.json").write_text(json.dumps({"multigraph": False, "nodes": nodes, "links": links}))
        np.save(raw / f"{part}_feats.npy", texts(count, seed).features["words"].toarray())
        np.save(raw / f"{part}_labels.npy", np.arange(count)[:, None] % 3 != np.arange(3))
        np.save(raw / f"{part}_graph_id.npy", np.arange(count) // 30)
    return raw.parent


def test_it_reports_the_mean_and_deviation_over_seeds(root):
    done = []
    result = run_bench("cora", root, load_recipe("gat"), 2, 30, progress=lambda step, share: done.append(share))
    assert json.loads(json.dumps(result)) == result
    assert result["accuracy_mean"] == np.mean(result["accuracies"]) > 90
    assert result["accuracy_std"] == np.std(result["accuracies"])
    assert done == sorted(done) and done[-1] == 1


@pytest.mark.parametrize("name", NEURAL)
def test_every_recipe_runs_without_text(name, root):
    assert run_bench("cora", root, load_recipe(name), runs=1, epochs=1)["model"] == name


def test_the_model_is_handed_no_test_label(root, monkeypatch):
    fit, seen = trial.fit_model, []
    monkeypatch.setattr(trial, "fit_model", lambda *args: seen.append(args[2]) or fit(*args))
    run_bench("cora", root, load_recipe("gcn"), runs=1, epochs=1)
    assert not seen[0].targets[530:].any()


def test_ppi_is_inductive_and_scored_by_micro_f1(ppi, monkeypatch):
    fit, sizes = trial.fit_model, []
    monkeypatch.setattr(trial, "fit_model", lambda *args: sizes.append(len(args[1])) or fit(*args))
    result = run_bench("ppi", ppi, load_recipe("mdgat"), runs=1, epochs=60)
    assert sizes == [120] and result["metric"] == "micro-F1" and result["accuracy_mean"] > 95
    assert trial.score(np.array([[1, 1, -1, -1]]), np.array([[True, False, True, True]]), multi=True) == 40


@pytest.mark.parametrize("name", ["dgat", "linear"])
def test_models_that_are_tied_to_their_corpus_run_too(name, root, ppi):
    for dataset, folder in ("cora", root), ("ppi", ppi):
        assert run_bench(dataset, folder, load_recipe(name), runs=1)["accuracy_mean"] > 80


def test_nell_loads_through_pyg_or_from_arrays(tmp_path):
    write_planetoid(tmp_path / "raw", "nell.0.001")
    x, rows = texts(90).features["words"], np.arange(90)
    parts = {f"x_{part}": getattr(x, part) for part in ("data", "indices", "indptr", "shape")}
    split = {"train_idx": rows[:30], "val_idx": rows[30:50], "test_idx": rows[50:80]}
    np.savez(tmp_path / "arrays.npz", edges=ring(90), y=np.where(rows < 80, rows % 3 * 7, -1), **parts, **split)
    for root in tmp_path, tmp_path / "arrays.npz":
        assert run_bench("nell", root, load_recipe("gcn"), runs=1, epochs=30)["accuracy_mean"] > 90


@pytest.mark.parametrize(
    "paper, sizes", [("enode-gat", [200, 300, 1000]), ("mdgat", [60, 500, 1440]), ("dgat-paper", [1600, 200, 200])]
)
def test_the_papers_splits(paper, sizes):
    targets = np.arange(2500)[:, None] % 5 == np.arange(3)
    targets[np.arange(2500) % 5 == 3, 0] = True  # a fifth stay unlabelled
    split = draw_split(PAPER_SPLITS[paper], targets, 0)
    assert list(map(len, split)) == sizes and len(set(np.concatenate(split))) == sum(sizes)
    assert targets[np.concatenate(split)].any(1).all()
    assert paper != "mdgat" or targets[split.train].sum(0).tolist() == [20] * 3


def test_paper_means_the_split_of_the_recipes_paper(root):
    for name, split in ("mdgat", "mdgat"), ("hdgcn", "d2gcn"), ("tcc-gat", "public"):
        assert run_bench("cora", root, load_recipe(name), 1, 1, "paper")["split"] == split


@pytest.mark.parametrize(
    "change, message",
    [
        ({"dataset": "kora"}, "no benchmark"),
        ({"split": "mine"}, "no split"),
        ({"runs": 0}, "at least 1"),
        ({"dataset": "nell", "root": "absent.npz"}, "must exist"),
    ],
)
def test_bad_input_is_named(root, change, message):
    with pytest.raises(TextGraphError, match=message):
        run_bench(**{"dataset": "cora", "root": root, "recipe": load_recipe("gcn")} | change)
