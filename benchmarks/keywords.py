"""Time `textgraph keywords` beside jieba's TextRank, each as a whole process that reads FILE and writes a CSV.

python benchmarks/keywords.py FILE [--rows 20000] [--runs 3]
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

PEER = """
import csv, sys
import jieba.analyse
csv.field_size_limit(2**31 - 1)
with open(sys.argv[1], encoding="utf-8", newline="") as source, open(sys.argv[2], "w", encoding="utf-8") as output:
    writer = csv.writer(output)
    for row in csv.DictReader(source):
        writer.writerow([row["text"], "|".join(jieba.analyse.textrank(row["text"], topK=5))])
"""


def write_texts(path: Path, texts: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text"], *([text] for text in texts)])


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a UTF-8 CSV with a `text` column")
    parser.add_argument("--rows", type=int, help="repeat or cut the file to this many rows")
    parser.add_argument("--runs", type=int, default=1, help="report the median of this many runs")
    options = parser.parse_args()
    csv.field_size_limit(2**31 - 1)
    with options.file.open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    texts = list(islice(cycle(texts), options.rows or len(texts)))

    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "texts.csv"), str(Path(scratch, "out.csv"))
        textgraph = str(Path(sys.executable).with_name("textgraph"))
        commands = {
            "textgraph": [textgraph, "keywords", str(source), "--output", output],
            "jieba-textrank": [sys.executable, "-c", PEER, str(source), output],
        }
        write_texts(source, texts[:10])
        for command in commands.values():  # untimed: one compiles its kernels, the other caches its dictionary
            seconds(command)
        write_texts(source, texts)
        times = {name: median(seconds(command) for _ in range(options.runs)) for name, command in commands.items()}

    report = {
        "rows": len(texts),
        "distinct_rows": len(set(texts)),  # textgraph cuts a repeated clause once, so repeats favour it
        "seconds": {name: round(value, 2) for name, value in times.items()},
        "times_faster": round(times["jieba-textrank"] / times["textgraph"], 1),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
