"""What `papers.py` measures. A row is a recipe's name, then any changes to it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textgraph.bench.splits import PAPER_SPLITS, Split, by_counts, by_shares


class Table(NamedTuple):
    datasets: tuple[str, ...]
    rows: list[str]
    split: str = "public"


PLANETOID = "Cora", "CiteSeer", "PubMed"  # lower-case names, except nell, are text corpora
SHARES = 10, 20, 40, 60
SPLITS: dict[str, Callable[..., Split]] = {
    **PAPER_SPLITS,
    "40/40/rest": partial(by_counts, train=40, validation=40),
    **{f"{share}%": partial(by_shares, train=share / 100, validation=0.1) for share in SHARES},
}
D2GCN = [f"d2gcn-{variant}" for variant in ("structure", "semantic", "hybrid")]
TABLES = {
    "public": Table(PLANETOID, ["gcn", "gat", "tcc-gat", "enode-gat", "mdgat", *D2GCN, "hdgcn"]),
    "gat": Table(PLANETOID, ["gat model.output_heads=1 model.dropout=0.6"]),
    "tcc-gat": Table(
        PLANETOID, [f'tcc-gat model.ablation="{ablation}"' for ablation in "ABC"] + ["tcc-gat model.beta=0.7"]
    ),
    "enode-gat-cora": Table(("Cora",), ["gcn", 'enode-gat graphs=["structure"]', "enode-gat"], "enode-gat"),
    "enode-gat-companies": Table(
        ("companies",), ["linear", "gcn", 'enode-gat graphs=["structure"]', "enode-gat"], "40/40/rest"
    ),
    "mdgat": Table(PLANETOID, ["gcn", *(f"mdgat model.layers={layers}" for layers in (1, 2, 3, 5, 7))], "mdgat"),
    "nell": Table(("nell",), ["gcn", "gat", "mdgat"]),
    "d2gcn": Table(
        ("citeseer", "dblp"),
        ["gcn", "hdgcn", *(f"{name} model.layers={layers}" for name in D2GCN for layers in (2, 4, 8, 16))],
        "d2gcn",
    ),
    "dgat-paper": Table(
        ("residents",),
        ["linear", 'dgat-paper graphs=["knn"]', 'dgat-paper graphs=["keyword"]', "dgat-paper"],
        "dgat-paper",
    ),
    **{f"dgat-paper-{share}": Table(("residents",), ["linear", "dgat-paper"], f"{share}%") for share in SHARES},
}
