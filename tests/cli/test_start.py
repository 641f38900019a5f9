"""Most of a small file's time is the start, so `classify` must not import what only training needs."""

import subprocess
import sys

from tests.toy_corpora import topical, write_table

UNNEEDED = "torch", "sklearn", "pandas", "scipy.optimize", "scipy.special", "scipy.linalg", "numba.np.arraymath"


def test_classify_imports_neither_the_trainers_nor_the_compiler(cli, tmp_path):
    classes = [row % 2 for row in range(80)]
    rows = [(text, "ab"[row % 2] * (row < 40)) for row, text in enumerate(topical(classes))]
    table, workdir = write_table(tmp_path / "docs.csv", ["text", "label"], rows), ("--workdir", tmp_path / "work")
    for step in ("build", table), ("train", "--model", "fast"), ("classify", table):  # the last compiles the kernels
        cli(*step, *workdir)
    command = [sys.executable, "-X", "importtime", "-m", "textgraph", "classify", table, *workdir]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numba" in imported and imported.isdisjoint(UNNEEDED)
