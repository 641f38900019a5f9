"""Score textgraph beside its peers, or beside its own ablations, on a folder of corpora (see tasks.py).

    python benchmarks/accuracy.py FOLDER [--sets residents dblp] [--labels few random all] [--systems dgat tfidf-svm]
    python benchmarks/accuracy.py FOLDER --labels few all --systems ablations
    python benchmarks/accuracy.py FOLDER --labels 5 10 20 50 200 all --plot accuracy.png

A system is a model's name, a peer's or an ablation's. Tune with --dev; the test rows are for reporting.
"""

import argparse
import json
from pathlib import Path

import pandas as pd
from peers import ENCODER_PEERS, PEERS
from tasks import Task

ABLATIONS = {  # the network reads the graphs too, so those are taken out of `dgat`
    "no-topics": ("fast", 'features=["tfidf", "lsa"]'),
    "no-lsa": ("fast", 'features=["tfidf", "topics"]'),
    "plus-word2vec": ("fast", 'features=["tfidf", "topics", "lsa", "word2vec"]'),
    "no-guesses": ("fast", "model.rounds=0"),
    "no-label-names": ("fast", "model.hint_cost=0"),
    "no-keyword-graph": ("dgat", 'graphs=["knn", "links"]'),
    "no-knn-graph": ("dgat", 'graphs=["keyword", "links"]'),
    "links-only": ("dgat", 'graphs=["links"]'),
    "no-links": ("dgat", 'graphs=["keyword", "knn"]'),
}


def measure(task: Task, system: str, kinds: list[str], draws: int) -> list[dict]:
    texts, rows = task.known.text.tolist(), []
    options = {"encoder": task.encoder} if system in ENCODER_PEERS else {}
    peer = PEERS[system](texts, **options) if system in PEERS else None
    for kind in kinds:
        runs = []
        for draw in [0] if kind == "all" else range(1, draws + 1):
            labels = task.labels(kind, draw)
            if peer:
                peer.fit(texts, labels)
                figures = task.scores(peer.predict(task.new.text.tolist()))
            else:
                model, *changes = ABLATIONS.get(system, [system])
                figures = task.run(labels, model, tuple(changes))
            runs.append(figures | {"labels_a_class": sum(map(bool, labels)) / task.known.label.nunique()})
        rows.append({"set": task.name, "labels": kind, "system": system, **pd.DataFrame(runs).mean().round(2)})
        print(json.dumps(rows[-1]), flush=True)
    return rows


def plot(results: pd.DataFrame, path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(1, results.set.nunique(), figsize=(3.2 * results.set.nunique(), 3.2), squeeze=False)
    for panel, (name, rows) in zip(axes[0], results.groupby("set", sort=False), strict=True):
        for system, line in rows.sort_values("labels_a_class").groupby("system"):
            panel.semilogx(line.labels_a_class, line.accuracy, "o-", label=system, markersize=4)
        panel.set(title=name, xlabel="labels a class")
        panel.xaxis.set_major_formatter("{x:,.0f}")
        panel.grid(alpha=0.3)
    axes[0, 0].set_ylabel("accuracy on new texts, %")
    axes[0, 0].legend()
    figure.tight_layout()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", help="by default, every corpus that has few-label draws")
    parser.add_argument("--labels", nargs="+", default=["few", "random", "all"])
    parser.add_argument("--systems", nargs="+", default=["dgat", "fast", "tfidf-svm", "vector-ridge"])
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--encoder")
    parser.add_argument("--link-column")
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--plot", type=Path, help="needs matplotlib")
    options = parser.parse_args()
    tables = sorted(options.folder.glob("*/docs.csv"))
    names = options.sets or [table.parent.name for table in tables if "few1" in pd.read_csv(table, nrows=0)]
    systems = ["dgat", "fast", *ABLATIONS] if options.systems == ["ablations"] else options.systems
    rows = []
    for name in names:
        task = Task.load(options.folder / name, options.dev, options.encoder, options.link_column)
        for system in systems:
            if system != "no-links" or len(task.links):
                rows += measure(task, system, options.labels, options.draws)
    if options.plot:
        plot(pd.DataFrame(rows), options.plot)


if __name__ == "__main__":
    main()
