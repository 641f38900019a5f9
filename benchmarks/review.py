"""How often unflagged rows are right, when some classes have no labels. FOLDER is laid out as tasks.py says.

    python benchmarks/review.py FOLDER residents headlines [--labels few random suggested all] [--missing 0 0.25 0.5]
    python benchmarks/review.py FOLDER residents --missing 0.25 --absent

The missing classes are drawn afresh for each draw. Their rows stay in the corpus unless `--absent` is given, and among
the new texts always, where they count as wrong. `suggested` takes as many labels as `few`, in two rounds of `suggest`.
"""

import argparse
import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from tasks import Task

from textgraph.analysis.suggest import suggest
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.train import train


def given_labels(task: Task, kind: str, draw: int, missing: set[str]) -> list[str]:
    truth = task.known.label.mask(task.known.label.isin(missing), "")
    if kind != "suggested":
        return truth.where(np.array(task.labels(kind, draw)) != "", "").tolist()
    labels, count = pd.Series("", truth.index), sum(map(bool, task.labels("few", draw)))
    for _ in range(2):
        rows = suggest(task.labelled(labels.tolist()), count // 2, Run(draw))
        labels[rows] = truth[rows]
    return labels.tolist()


def measure(task: Task, kind: str, share: float, draw: int, options: argparse.Namespace) -> dict[str, float]:
    missing = set(pd.Series(sorted({*task.known.label, *task.new.label})).sample(frac=share, random_state=draw))
    if options.absent:
        task = replace(task, known=task.known[~task.known.label.isin(missing)].reset_index(drop=True))
    model = train(task.labelled(given_labels(task, kind, draw, missing)), load_recipe(options.model), Run())
    found, new = model.predict(task.new.text.tolist(), task.new_links), task.new.label.isin(missing).to_numpy()
    right, passed = task.new.label.to_numpy() == found.labels, np.array(found.review) == ""
    printed = HeldOut.of(model).scores()[0].accuracy
    return {
        "known_accuracy": right[~new].mean(),
        "margin_covers": abs(printed - 100 * right[~new].mean()) <= round(HeldOut.of(model).margin(printed)),
        "accepted": passed.mean(),
        "accepted_right": right[passed].mean() if passed.any() else np.nan,
        "new": new.mean(),
        "new_estimated": model.record.novelty.mean(),
        "new_passed": passed[new].mean() if new.any() else np.nan,
        "new_auroc": roc_auc_score(new, -found.confidence) if new.any() else np.nan,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--labels", nargs="+", default=["few", "all"])
    parser.add_argument("--missing", nargs="+", type=float, default=[0, 0.25])
    parser.add_argument("--absent", action="store_true", help="for corpora with no links")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--dev", action="store_true")
    options = parser.parse_args()
    for name in options.sets:
        task = Task.load(options.folder / name, options.dev)
        for kind, share in product(options.labels, options.missing):
            draws = range(1, options.draws + 1) if kind != "all" or share else [0]
            runs = 100 * pd.DataFrame([measure(task, kind, share, draw, options) for draw in draws], dtype=float)
            figures = runs.mean().round(1).to_dict() | {"worst_right": round(runs.accepted_right.min(), 1)}
            print(json.dumps({"set": name, "labels": kind, "missing": share, **figures}), flush=True)


if __name__ == "__main__":
    main()
