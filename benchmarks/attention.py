"""Time textgraph's graph attention beside PyG's GATConv, in one run.

    python benchmarks/attention.py --root PLANETOID_FOLDER [--device cuda]

On the CPU each layer is measured in a process of its own, so that its peak memory means something. That needs Linux.
"""

import argparse
import re
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from processes import apart
from scipy.sparse import csr_array
from torch.nn import functional
from torch_geometric.datasets import Planetoid
from torch_geometric.nn import GATConv
from torch_geometric.transforms import NormalizeFeatures

from textgraph.bench import run_bench
from textgraph.core.recipe import load_recipe
from textgraph.models.papers.trainer.subgraphs import as_graph
from textgraph.nn.batch import Batch
from textgraph.nn.gat import GraphAttention

NODES, EDGES, INPUTS, HEADS, WIDTH = 50_000, 1_000_000, 256, 8, 16
EPOCHS, PASSES = 50, 7


def our_epoch(name: str, root: Path, device: str) -> float:
    """Seconds between progress reports, each of which follows a step and a validation pass."""
    recipe = load_recipe("gat", ("model = {width = 8, heads = 8, dropout = 0.6, output_heads = 1}",))
    ticks = []
    run_bench(
        name.lower(), root, recipe, 1, EPOCHS, device=device, progress=lambda *_: ticks.append(time.perf_counter())
    )
    return float(np.median(np.diff(ticks[:EPOCHS])))


def pyg_epoch(name: str, root: Path, device: str) -> float:
    """The network and loop of PyG's GAT example."""
    data = Planetoid(str(root), name, transform=NormalizeFeatures())[0].to(device)
    layers = [GATConv(data.num_features, 8, 8, dropout=0.6), GATConv(64, int(data.y.max()) + 1, dropout=0.6)]
    model = torch.nn.ModuleList(layers).to(device)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.005, weight_decay=5e-4)

    def logits() -> torch.Tensor:
        hidden = functional.elu(model[0](functional.dropout(data.x, 0.6, model.training), data.edge_index))
        return model[1](functional.dropout(hidden, 0.6, model.training), data.edge_index)

    def epoch() -> None:
        model.train()
        optimiser.zero_grad()
        functional.cross_entropy(logits()[data.train_mask], data.y[data.train_mask]).backward()
        optimiser.step()
        model.eval()
        with torch.no_grad():
            int((logits().argmax(1) == data.y)[data.val_mask].sum())

    return median_seconds(epoch, EPOCHS, device)


def layer_pass(ours: bool, nodes: int, device: str) -> Callable[[], None]:
    """One layer, forward and backward, on a random graph."""
    pairs = np.random.default_rng(0).integers(nodes, size=(2, EDGES * nodes // NODES), dtype=np.int32)
    x = torch.randn(nodes, INPUTS, device=device)
    if ours:
        edges = csr_array((np.ones(pairs.shape[1], np.float32), tuple(pairs[::-1])), (nodes, nodes))
        layer = GraphAttention(INPUTS, WIDTH, HEADS).to(device)
        graph: tuple[Any, ...] = Batch([], {"g": as_graph(edges, np.diff(edges.indptr), x.device)}), "g"
    else:
        layer, graph = GATConv(INPUTS, WIDTH, HEADS).to(device), (torch.tensor(pairs, device=device).long(),)
    return lambda: layer(x, *graph).sum().backward()


def layer_cost(ours: bool, device: str) -> tuple[float, float]:
    """Return seconds, and the peak megabytes beyond the inputs."""
    layer_pass(ours, 100, device)()  # loads the kernels
    work = layer_pass(ours, NODES, device)
    if device == "cuda":
        torch.cuda.reset_peak_memory_stats()
        before, seconds = torch.cuda.memory_allocated(), median_seconds(work, PASSES, device)
        return seconds, (torch.cuda.max_memory_allocated() - before) / 2**20
    Path("/proc/self/clear_refs").write_text("5")  # resets this process's peak
    before, seconds = megabytes("VmRSS"), median_seconds(work, PASSES, device)
    return seconds, megabytes("VmHWM") - before


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def median_seconds(work: Callable[[], None], repeats: int, device: str) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        if device == "cuda":
            torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--root", type=Path, help="holds Cora, CiteSeer and PubMed; without it, only the layer is timed"
    )
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()

    def row(work: str, theirs: float, ours: float, unit: str) -> None:
        print(f"| {work} | {theirs:,.1f} {unit} | {ours:,.1f} {unit} | {theirs / ours:.1f} |", flush=True)

    machine = torch.cuda.get_device_name() if options.device == "cuda" else f"CPU, {torch.get_num_threads()} threads"
    print(f"{machine}; torch {torch.__version__}\n\n| work | PyG | textgraph | ratio |\n|---|---|---|---|")
    for name in ("Cora", "CiteSeer", "PubMed") if options.root else ():
        theirs, ours = (epoch(name, options.root, options.device) for epoch in (pyg_epoch, our_epoch))
        row(f"a GAT epoch on {name}", 1000 * theirs, 1000 * ours, "ms")
    measure = layer_cost if options.device == "cuda" else partial(apart, layer_cost)
    theirs, ours = (measure(ours, options.device) for ours in (False, True))
    row("one layer, forward and backward", 1000 * theirs[0], 1000 * ours[0], "ms")
    row("its peak memory", theirs[1], ours[1], "MB")


if __name__ == "__main__":
    main()
