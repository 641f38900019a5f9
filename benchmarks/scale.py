"""How time and memory grow with the corpus, and with the file to classify. The texts are generated.

    python benchmarks/scale.py [--rows 10000 100000 1000000] [--new 100000 5000000] [--model dgat]

A text is 12 made-up Chinese words. Their ranks follow Zipf's law with no upper limit, so the vocabulary keeps growing
as real text's does. A third of a text's words come from its class's own order of them.
One row in a hundred is labelled.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from processes import TEXTGRAPH, apart, timed

CLASSES, WORDS_A_TEXT, BLOCK = 10, 12, 10_000


def generate(path: Path, rows: int, seed: int) -> None:
    """Words are drawn from jieba's dictionary, so that the tokeniser finds them again."""
    import jieba

    entries = [line.split()[:2] for line in jieba.get_dict_file().read().decode().splitlines()]
    words = np.array([word for word, _ in sorted(entries, key=lambda entry: -int(entry[1])) if len(word) > 1], object)
    random = np.random.default_rng(seed)
    with path.open("w", encoding="utf-8") as file:
        file.write("text,label\n")
        for start in range(0, rows, BLOCK):
            classes = random.integers(CLASSES, size=min(BLOCK, rows - start))
            ranks = (20 * random.pareto(0.45, (len(classes), WORDS_A_TEXT))).clip(0, 1e15).astype(np.int64)
            ranks = np.where(random.random(ranks.shape) < 1 / 3, 100 + ranks * CLASSES + classes[:, None], ranks)
            texts = words[ranks % len(words)].sum(1)
            labels = [f"class {number}" if row % 100 == 0 else "" for row, number in enumerate(classes)]
            file.writelines(f"{text},{label}\n" for text, label in zip(texts, labels, strict=True))


def inspect(workdir: Path) -> dict[str, float]:
    """The vocabulary's size, and the KNN index's recall of the exact 15 neighbours of 500 rows."""
    from textgraph.graphs.neighbours import index_of, search
    from textgraph.storage.workdir import Workdir

    index = Workdir(workdir).load_build().analysis.linkers["knn"].index
    found, exact = (search(one, index.keys[:500], 15, skip_self=True) for one in (index, index_of(index.keys, 10**9)))
    floors = np.repeat([exact[[row]].data.min(initial=1) for row in range(500)], np.diff(found.indptr))
    return {"words": index.keys.shape[1], "recall": round(float((found.data >= floors - 1e-6).sum() / exact.nnz), 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--new", nargs="*", type=int, default=[100_000, 5_000_000], help="with the first model")
    parser.add_argument("--model", default="dgat")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "texts.csv")
        for rows in options.rows:
            apart(generate, table, rows, 0)
            workdir, figures = Path(scratch, str(rows)), {}
            steps = {"build": [table], "train": ["--model", options.model], "classify": [Path(scratch, "few.csv")]}
            apart(generate, Path(scratch, "few.csv"), 100, 1)
            for step, arguments in steps.items():
                figures[f"{step}_s"], figures[f"{step}_mb"] = np.round(
                    timed(*TEXTGRAPH, step, *arguments, "--workdir", workdir), 1
                )
            print(json.dumps({"rows": rows, **figures, **apart(inspect, workdir)}), flush=True)
        for rows in options.new:
            apart(generate, table, rows, 1)
            places = "--workdir", Path(scratch, str(options.rows[0])), "--output", Path(scratch, "out.csv")
            seconds, megabytes = np.round(timed(*TEXTGRAPH, "classify", table, *places), 1)
            print(json.dumps({"new_rows": rows, "classify_s": seconds, "classify_mb": megabytes}), flush=True)


if __name__ == "__main__":
    main()
