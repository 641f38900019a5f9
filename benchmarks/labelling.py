"""Measure `suggest` against labelling at random, and `audit` against cleanlab over a linear model.

    python benchmarks/labelling.py suggest CORPUS [--dev]
    python benchmarks/labelling.py audit CORPUS          (needs `pip install cleanlab`)

CORPUS is laid out as tasks.py says. Each figure is the mean of five runs.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from peers import TfidfSvm
from tasks import Task

from textgraph.analysis.audit import audit
from textgraph.analysis.suggest import suggest
from textgraph.core.run import Run


def suggestions(task: Task, seed: int) -> dict[str, float]:
    def only(rows: list[int]) -> list[str]:
        return task.known.label.where(task.known.index.isin(rows), "").tolist()

    def suggested(step: int) -> list[int]:
        rows: list[int] = []
        while len(rows) < 200:
            rows += suggest(task.labelled(only(rows)), step, Run(seed)).tolist()
        return rows

    shuffled = np.random.default_rng(seed).permutation(len(task.known)).tolist()
    choices = {
        "200 at random": shuffled[:200],
        "300 at random": shuffled[:300],
        "200 suggested at once": suggested(200),
        "200 suggested, 50 at a time": suggested(50),
    }
    return {name: task.run(only(rows))["accuracy"] for name, rows in choices.items()}


def audits(task: Task, seed: int) -> dict[str, float]:
    """Flip 5% of the labels. The figure is the share of flipped rows among as many top-ranked ones."""
    from cleanlab.rank import get_label_quality_scores
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    random, (codes, classes) = np.random.default_rng(seed), pd.factorize(task.known.label)
    flipped = random.choice(len(codes), len(codes) // 20, replace=False)
    codes[flipped] = (codes[flipped] + random.integers(1, len(classes), len(flipped))) % len(classes)
    texts = task.known.text.tolist()
    linear = LogisticRegression(C=10, max_iter=300)
    chances = cross_val_predict(linear, TfidfSvm(texts).features(texts), codes, cv=5, method="predict_proba")
    rankings = {
        "textgraph": audit(task.labelled(list(classes[codes])), Run(seed)).rows,
        "cleanlab": np.argsort(get_label_quality_scores(codes, chances)),
    }
    return {name: 100 * np.isin(rows[: len(flipped)], flipped).sum() / len(flipped) for name, rows in rankings.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["suggest", "audit"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--dev", action="store_true")
    options = parser.parse_args()
    task, measure = Task.load(options.corpus, options.dev), suggestions if options.command == "suggest" else audits
    print(json.dumps({"set": task.name, **pd.DataFrame([measure(task, seed) for seed in range(5)]).mean().round(1)}))


if __name__ == "__main__":
    main()
