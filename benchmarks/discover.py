"""Score the groups that `textgraph discover` finds, with no labels, against a corpus's own classes.

    python benchmarks/discover.py CORPUS [--level themes] [--systems textgraph kmeans bertopic]

CORPUS is a folder with `docs.csv` (id, text, label). A row that a system leaves out counts as a group of one. `kmeans`
is told how many classes there are; `bertopic` needs `pip install bertopic`. Times are of whole processes.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import pandas as pd
from processes import TEXTGRAPH, timed

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def peer_groups(system: str, texts: list[str], classes: int) -> list[object]:
    if system == "bertopic":
        from bertopic import BERTopic

        topics, _ = BERTopic(embedding_model=ENCODER, language="multilingual").fit_transform(texts)
        return [topic if topic >= 0 else "" for topic in topics]
    from peers import TfidfSvm
    from sklearn.cluster import KMeans

    return list(KMeans(classes, random_state=0).fit_predict(TfidfSvm(texts).features(texts)))


def measure(docs: pd.DataFrame, folder: Path, system: str, level: str) -> dict[str, float]:
    from sklearn.metrics import adjusted_mutual_info_score

    with tempfile.TemporaryDirectory() as scratch:
        corpus, output, workdir = (Path(scratch, name) for name in ("docs.csv", "groups.csv", "work"))
        if system == "textgraph":
            docs[["id", "text"]].to_csv(corpus, index=False)
            seconds = timed(*TEXTGRAPH, "build", corpus, "--workdir", workdir)[0]
            seconds += timed(*TEXTGRAPH, "discover", "--level", level, "--workdir", workdir, "--output", output)[0]
        else:
            seconds = timed(sys.executable, __file__, folder, "--systems", system, "--peer-output", output)[0]
        groups = pd.read_csv(output, dtype=str, index_col="id").group[docs.id]
    found = groups.fillna("row " + groups.index.to_series())
    score = 100 * adjusted_mutual_info_score(docs.label, found)
    return {"ami": score, "groups": groups.nunique(), "left_out": 100 * groups.isna().mean(), "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--level", choices=["incidents", "themes"], default="incidents")
    parser.add_argument("--systems", nargs="+", choices=["textgraph", "kmeans", "bertopic"], default=["textgraph"])
    parser.add_argument("--peer-output", help=argparse.SUPPRESS)
    options = parser.parse_args()
    docs = pd.read_csv(options.corpus / "docs.csv", dtype=str, keep_default_na=False)
    for system in options.systems:
        if options.peer_output:
            groups = peer_groups(system, docs.text.tolist(), docs.label.nunique())
            docs[["id"]].assign(group=groups).to_csv(options.peer_output, index=False)
        else:
            figures = pd.Series(measure(docs, options.corpus, system, options.level)).round(1)
            print(json.dumps({"set": options.corpus.name, "system": system, **figures}), flush=True)


if __name__ == "__main__":
    main()
