"""A week's round: correct, train again, compare, and look for texts like one."""

from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.toy_corpora import read_table, topical, write_table
from textgraph import Project, TextGraphError
from textgraph.analysis.levels import LevelScore, level_scores

PATHS = ["a > x", "a > y", "b > z"]
CLASSES = np.arange(90) % 3
TEXTS = topical(CLASSES, words=10)


def trained(folder, labels):
    rows = [
        [f"r{row}", text, label, f"2024-03-{row % 9 + 1:02}"]
        for row, (text, label) in enumerate(zip(TEXTS, labels, strict=True))
    ]
    write_table(folder / "corpus/docs.csv", ["id", "text", "label", "date"], rows)
    project = Project(folder / "work")
    project.build(folder / "corpus")
    project.train("linear")
    return project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("tree"), [PATHS[number] for number in CLASSES])


def test_each_level_is_scored_on_the_rows_that_reach_it():
    pairs = [("a > x", "a > x"), ("a > x", "a > y"), ("a", "a > y"), ("a > x", "a"), ("b", "a > x")]
    scores = level_scores(Counter(((true,), (said,)) for true, said in pairs))
    assert scores == [LevelScore(1, 5, 80), LevelScore(2, 3, pytest.approx(100 / 3))]


def test_a_true_label_may_stop_early(project, tmp_path):
    new = pd.DataFrame({"text": topical([0, 1, 2, 0], seed=1, words=10), "label": ["a", "y", "b>z", "a > y"]})
    found, said = project.evaluate(new, output=tmp_path / "wrong.csv"), project.classify(new)
    assert found.accuracy == 75 and not found.unknown_labels
    assert found.levels == [LevelScore(1, 4, 100), LevelScore(2, 3, pytest.approx(200 / 3))]
    assert found.accepted == 100 * (said.review == "").mean()
    assert [(row["label"], row["predicted"]) for row in read_table(tmp_path / "wrong.csv")] == [("a > y", "a > x")]


def test_the_new_model_beside_the_one_that_it_replaced(cli, tmp_path):
    project = trained(tmp_path, [["old", "old", "b"][number] for number in CLASSES])
    with pytest.raises(TextGraphError, match="no previous model"):
        Project(tmp_path / "work", "previous").predict(["x"])
    write_table(tmp_path / "corpus/classes.csv", ["label", "aliases"], [["new", "old"], ["b", ""], ["c", ""]])
    write_table(tmp_path / "corpus/corrections.csv", ["id", "label"], [[f"r{row}", "c"] for row in range(1, 90, 3)])
    project.build(tmp_path / "corpus")
    project.train("linear")
    assert project.folder.model_names() == ["linear"]
    rows = zip(topical([0, 1, 2] * 8, seed=1, words=10), ["old", "c", "b"] * 8, strict=True)
    test = write_table(tmp_path / "test.csv", ["text", "label"], rows)
    found = project.evaluate(test, against="previous", output=tmp_path / "changed.csv")
    both = found.comparison
    assert (found.accuracy, both.against.accuracy) == (100, pytest.approx(200 / 3))
    assert (both.changed, both.better, both.worse, both.against.unknown_labels) == (8, 8, 0, {"c": 8})
    changed = [(row["predicted"], row["against"], row["change"]) for row in read_table(tmp_path / "changed.csv")]
    assert changed == [("c", "new", "better")] * 8
    printed = cli("evaluate", test, "--workdir", tmp_path / "work", "--model", "previous", "--against", "linear").stdout
    assert "0 became right and 8 wrong" in printed


def test_an_audit_comes_back_with_corrections(tmp_path):
    labels = [PATHS[number] for number in CLASSES]
    project = trained(tmp_path, ["b > z", "b > z", "a > x", "a", *labels[4:]])
    project.audit(output=(path := tmp_path / "corpus/doubts.xlsx"))
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.values
    assert header[:5] == ("id", "text", "label", "date", "suggested") and {row[0] for row in rows} == {"r0", "r1", "r2"}
    book.active.cell([row[0] for row in rows].index("r0") + 2, header.index("corrected") + 1, "x")
    book.save(path)
    trained(tmp_path, ["b > z", *labels[1:]])  # the export is mended too, and the audit's copy of it is stale
    assert Project(tmp_path / "work").built.labels.cells() == labels


def test_similar_rows_share_the_topic(cli, project):
    found = project.similar(id="r1", top=5)
    assert set(found.label) == {"a > y"} and "r1" not in set(found.id) and found.similarity.is_monotonic_decreasing
    first, *_ = read_table(cli("similar", TEXTS[2], "--top", 3, "--workdir", project.folder.path).stdout)
    assert first["id"] == "r2" and float(first["similarity"]) == pytest.approx(1, abs=1e-3)
    assert project.similar("？？").empty
    with pytest.raises(TextGraphError, match="No corpus row"):
        project.similar(id="nobody")


def test_a_corpus_text_is_no_reason_for_itself(qingdao_workdir):
    project = Project(qingdao_workdir)
    cited = {text: [row.text for row in project.explain(text).neighbours] for text in project.built.texts[:10]}
    assert any(cited.values()) and not any(text in others for text, others in cited.items())
