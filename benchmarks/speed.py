"""Time fitting and classifying as whole processes, beside the peers, with every training row labelled.

    python benchmarks/speed.py CORPUS [--systems dgat exported gat tfidf-svm fasttext] [--rows 100 100000]

CORPUS is a folder whose docs.csv has text, label and split. Its test rows are repeated to make up the count,
each lap with its own suffix. Run it twice on a new install: the first run compiles the kernels.
`exported` is the small model that `export` makes of `dgat`.
"""

import argparse
import csv
import json
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from processes import TEXTGRAPH, timed


def write(path: Path, header: list[str], rows: Iterable[list[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--systems", nargs="+", default=["dgat", "tfidf-svm", "fasttext"])
    parser.add_argument("--rows", nargs="+", type=int, default=[100, 100_000])
    options = parser.parse_args()
    with (options.corpus / "docs.csv").open(encoding="utf-8", newline="") as file:
        docs = list(csv.DictReader(file))
    tests = [doc["text"] for doc in docs if doc["split"] == "test"]
    with tempfile.TemporaryDirectory() as scratch:
        folder, output = Path(scratch), Path(scratch, "out.csv")
        known = write(
            folder / "docs.csv",
            ["text", "label"],
            ([doc["text"], doc["label"]] for doc in docs if doc["split"] == "train"),
        )
        for count in options.rows:
            laps = ([f"{tests[row % len(tests)]} {row // len(tests) or ''}"] for row in range(count))
            write(folder / f"{count}.csv", ["text"], laps)
        for system in options.systems:
            saved, peer = folder / system, (sys.executable, Path(__file__).with_name("peers.py"), system)
            chosen = ["--model", folder / "small.safetensors"] if system == "exported" else []
            if ours := system not in ("tfidf-svm", "fasttext"):
                fitting = [["build", known], ["train", "--model", "dgat" if chosen else system]]
                fitting += [["export", "--output", chosen[1]]] if chosen else []
                steps = [timed(*TEXTGRAPH, *step, "--workdir", saved) for step in fitting]
            else:
                steps = [timed(*peer, "fit", known, saved)]
            figures = {"fit_s": sum(step[0] for step in steps), "fit_mb": max(step[1] for step in steps)}
            for count in options.rows:
                new = folder / f"{count}.csv"
                command = (
                    (*TEXTGRAPH, "classify", new, "--workdir", saved, *chosen, "--output")
                    if ours
                    else (*peer, "classify", new, saved)
                )
                figures[f"classify_{count}_s"], figures[f"classify_{count}_mb"] = timed(*command, output)[:2]
            rounded = {name: round(figure, 2) for name, figure in figures.items()}
            print(json.dumps({"set": options.corpus.name, "system": system, **rounded}), flush=True)


if __name__ == "__main__":
    main()
