"""Benchmark graphs as nodes."""

import contextlib
import io
import pickle
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textgraph.bench.splits import Split
from textgraph.core.errors import TextGraphError
from textgraph.core.linalg import unit_rows
from textgraph.core.nodes import Nodes

_PLANETOID = {"cora": "Cora", "citeseer": "CiteSeer", "pubmed": "PubMed"}
DATASETS = (*_PLANETOID, "nell", "ppi")


@dataclass
class Benchmark:
    nodes: Nodes
    targets: np.ndarray  # bool, rows x classes; an unlabelled row has none
    public: Split
    multi: bool = False
    unseen: "Benchmark | None" = None  # an inductive task's test graphs, which training never meets


def load_benchmark(name: str, root: Path) -> Benchmark:
    """PyG reads the files under `root`, downloading any that are missing. NELL also loads from a .npz file."""
    if name not in DATASETS:
        raise TextGraphError(f"There is no benchmark {name!r}. Choose {', '.join(DATASETS)}.")
    try:
        if name == "nell" and (arrays := root if root.suffix == ".npz" else root / "nell.npz").is_file():
            return _from_arrays(arrays)
        if root.suffix == ".npz":
            raise ValueError("only nell loads from a .npz file, which must exist")
        from torch_geometric.datasets import NELL, PPI, Planetoid

        with contextlib.redirect_stderr(io.StringIO()):  # PyG announces its steps
            if name == "ppi":
                return _inductive(*(list(PPI(str(root), part)) for part in ("train", "val", "test")))
            return _transductive((NELL(str(root)) if name == "nell" else Planetoid(str(root), _PLANETOID[name]))[0])
    except (
        OSError,
        ValueError,
        LookupError,
        EOFError,
        ImportError,
        pickle.UnpicklingError,
        zipfile.BadZipFile,
    ) as error:
        folder = root / _PLANETOID.get(name, "") / "raw"
        raise TextGraphError(
            f"Could not load {name} from {root}: {error}. Offline, put its files in {folder}."
        ) from error


def _transductive(data: Any) -> Benchmark:
    import torch

    x = data.x
    if x.layout == torch.sparse_csr:
        x = csr_array((x.values().numpy(), x.col_indices().numpy(), x.crow_indices().numpy()), tuple(x.shape))
    split = Split(*(np.flatnonzero(mask.numpy()) for mask in (data.train_mask, data.val_mask, data.test_mask)))
    return Benchmark(_nodes(x, data.edge_index.numpy()), _one_hot(data.y.numpy()), split)


def _from_arrays(path: Path) -> Benchmark:
    with np.load(path) as file:
        features = csr_array((file["x_data"], file["x_indices"], file["x_indptr"]), tuple(file["x_shape"]))
        features.check_format(full_check=True)
        split = Split(file["train_idx"], file["val_idx"], file["test_idx"])
        return Benchmark(_nodes(features, file["edges"].T), _one_hot(file["y"]), split)


def _inductive(train: list[Any], validation: list[Any], test: list[Any]) -> Benchmark:
    from torch_geometric.data import Batch

    def joined(graphs: list[Any], taught: int, checked: int) -> Benchmark:
        data = Batch.from_data_list(graphs)
        split = Split(*np.split(np.arange(len(data.x)), data.ptr[[taught, taught + checked]].numpy()))
        return Benchmark(_nodes(data.x, data.edge_index.numpy()), data.y.numpy() > 0, split, multi=True)

    seen = joined(train + validation, len(train), len(validation))
    seen.unseen = joined(test, 0, 0)
    return seen


def _nodes(features: Any, pairs: np.ndarray) -> Nodes:
    """The given features stand in for both kinds of TF-IDF, and the edges become undirected links."""
    words = unit_rows(csr_array(features if isinstance(features, csr_array) else features.numpy(), dtype=np.float32))
    ends = pairs[:, pairs[0] != pairs[1]].astype(np.int32)
    links = csr_array((np.ones(ends.shape[1]), tuple(ends)), (words.shape[0],) * 2)
    return Nodes({"words": words, "tfidf": words}, {"links": csr_array(links + links.T > 0, dtype=np.float32)})


def _one_hot(classes: np.ndarray) -> np.ndarray:
    return classes[:, None] == np.unique(classes[classes >= 0])
