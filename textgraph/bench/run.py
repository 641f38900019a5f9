"""Many seeds of one recipe on one benchmark."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textgraph.bench.datasets import load_benchmark
from textgraph.bench.splits import PAPER_SPLITS, draw_split, split_name
from textgraph.bench.trial import trial
from textgraph.core.errors import TextGraphError
from textgraph.core.recipe import Recipe
from textgraph.core.run import Progress, Run, silent
from textgraph.graphs import Context, link_corpus
from textgraph.models import check_recipe


def run_bench(
    dataset: str,
    root: Path | str,
    recipe: Recipe,
    runs: int = 10,
    epochs: int | None = None,
    split: str = "public",
    device: str = "auto",
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Train with seeds `seed`, `seed + 1`, ..., and return figures that JSON can hold. Scores are in percent.

    `split` is "public", "paper" (the one in the recipe's paper) or a paper's name. Each seed draws a random split anew.
    """
    if runs < 1 or seed < 0 or (epochs is not None and epochs < 1):
        raise TextGraphError("The numbers of runs and epochs must be at least 1, and the seed at least 0.")
    check_recipe(recipe)
    split = split_name(split, recipe.architecture)
    data, recipe = load_benchmark(dataset, Path(root)), _without_text(recipe)
    if data.unseen:  # every paper keeps an inductive task's own graphs apart
        split = "public"
    notes: list[str] = []
    linkers = link_corpus(data.nodes, recipe.graphs, recipe.graph, Context(note=notes.append))
    scores, start = [], time.perf_counter()
    for number in range(runs):

        def report(step: str, done: float, number: int = number) -> None:
            progress(f"{recipe.name} on {dataset}", (number + done) / runs)

        rows = data.public if split == "public" else draw_split(PAPER_SPLITS[split], data.targets, seed + number)
        scores.append(trial(recipe, data, linkers, rows, Run(seed + number, device, epochs, report)))
    validation, test = np.array(scores).T
    return {
        "dataset": dataset,
        "model": recipe.name,
        "split": split,
        "metric": "micro-F1" if data.multi else "accuracy",
        "runs": runs,
        "accuracy_mean": float(test.mean()),
        "accuracy_std": float(test.std()),
        "validation_mean": float(validation.mean()),
        "validation_std": float(validation.std()),
        "accuracies": test.tolist(),
        "seconds_per_run": (time.perf_counter() - start) / runs,
        "notes": notes,
    }


def _without_text(recipe: Recipe) -> Recipe:
    """For a recipe that reads only text, the given features and edges take the place of its own."""
    if {"words", "tfidf"} & set(recipe.features):
        return recipe
    graphs = tuple(dict.fromkeys("links" if graph == "keyword" else graph for graph in recipe.graphs))
    knn = recipe.graph.get("knn", {}) | {"source": "words"}
    return replace(recipe, features=("words",), graphs=graphs, graph=recipe.graph | {"knn": knn})
