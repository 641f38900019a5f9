"""Time the estimator's `fit` and `predict` beside scikit-learn's TF-IDF and linear SVM, in one warm process.

python benchmarks/python_calls.py DOCS.csv [--model fast] [--runs 3] [--sizes 1 100 100000]

DOCS.csv has `text`, `label` and `split` (train or test). Test rows are repeated to fill the larger calls.
"""

import argparse
import csv
import json
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from timeit import repeat

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from textgraph import TextGraphClassifier
from textgraph.text.normalisation import has_chinese


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 100, 100_000])
    options = parser.parse_args()
    with options.docs.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    (texts, labels), (new, truth) = (
        [[row[column] for row in rows if row["split"] == split] for column in ("text", "label")]
        for split in ("train", "test")
    )
    analyser = "char" if has_chinese("".join(texts[:100])) else "word"
    peer = make_pipeline(TfidfVectorizer(analyzer=analyser, ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    for name, estimator in (
        (options.model, TextGraphClassifier(options.model)),
        (f"{analyser} TF-IDF + LinearSVC", peer),
    ):
        fits = repeat(partial(estimator.fit, texts, labels), number=1, repeat=options.runs)
        result = {"name": name, "accuracy": round(100 * estimator.score(new, truth), 1)}
        result |= {"first_fit_s": round(fits[0], 2), "fit_s": round(median(fits), 2)}
        for size in options.sizes:
            call = partial(estimator.predict, list(islice(cycle(new), size)))
            seconds = repeat(call, number=1, repeat=options.runs * (30 if size <= 1_000 else 1))
            result[f"predict_{size}_ms"] = round(1_000 * median(seconds), 2)
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
