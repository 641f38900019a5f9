import numpy as np
import openpyxl

from tests.toy_corpora import built, read_table, topical, write_table
from textgraph.analysis.audit import audit
from textgraph.analysis.suggest import suggest
from textgraph.core.run import Run


def test_with_no_labels_every_topic_is_reached():
    classes = np.repeat(np.arange(5), [300, 100, 40, 30, 30])
    assert set(classes[suggest(built(topical(classes, words=10, shared=0)), 15, Run())]) == set(range(5))


def test_labelled_rows_their_repeats_and_empty_rows_are_passed_over():
    texts = ["电梯坏了", "电梯坏了！", "垃圾满了", "口罩发放", "口罩发放", "", "路灯不亮"]
    assert sorted(suggest(built(texts, ["甲", "", "乙", "", "", "", ""]), 50, Run())) == [3, 6]


def test_a_topic_that_has_no_label_yet_is_preferred():
    classes = np.arange(600) % 3
    labels = [str(number) if number < 2 and row < 90 else "" for row, number in enumerate(classes)]
    assert (classes[suggest(built(topical(classes, words=10), labels), 12, Run())] == 2).mean() > 0.5


def test_a_filled_in_sheet_joins_the_corpus_by_id(cli, tmp_path):
    write_table(tmp_path / "corpus/docs.csv", ["text"], [[f"={text}"] for text in topical([0, 1] * 20)])
    cli("build", "corpus", cwd=tmp_path)
    sheet = tmp_path / "corpus/a-first-batch.xlsx"
    cli("suggest", "--count", 6, "--output", sheet, cwd=tmp_path)
    workbook = openpyxl.load_workbook(sheet)
    for row in range(2, 7):
        workbook.active.cell(row, 3, "甲乙"[row % 2])
    workbook.save(sheet)
    report = cli("build", "corpus", cwd=tmp_path).stdout
    assert "Rows: 40 (5 labelled, 35 unlabelled)" in report and "reused" in report
    before = sheet.read_bytes()
    assert cli("audit", "--output", sheet, cwd=tmp_path, check=False).returncode == 1 and sheet.read_bytes() == before
    assert "exists" in cli("suggest", "--output", sheet, cwd=tmp_path, check=False).stderr


def test_flipped_labels_come_first_with_their_true_class():
    classes = np.arange(400) % 4
    given = np.where(np.arange(400) % 21 == 0, (classes + 1) % 4, classes)
    doubts = audit(built(topical(classes), [f"c{number}" for number in given]), Run())
    flipped = np.flatnonzero(given != classes)
    assert doubts.checked == 400 and sorted(doubts.rows[: len(flipped)]) == list(flipped)
    assert doubts.suggested[: len(flipped)] == [f"c{number}" for number in classes[doubts.rows[: len(flipped)]]]


def test_the_audit_command_lists_the_worst_first(cli, qingdao_workdir):
    rows = read_table(cli("audit", "--workdir", qingdao_workdir).stdout)
    chances = [float(row["label_chance"]) for row in rows]
    assert rows and chances == sorted(chances) and all(row["label"] != row["suggested"] for row in rows)
