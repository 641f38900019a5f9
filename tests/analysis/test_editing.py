"""Labelling, editing classes and summarising from Python, checked by reading the folder again."""

from collections import Counter
from pathlib import Path

import pytest

from tests.toy_corpora import read_table, topical, write_table
from textgraph import Project, TextGraphError
from textgraph.analysis.marking import marked
from textgraph.corpus import read_corpus

LABELS = ["Roads > Lighting", "Roads > Holes", "Noise", ""]


def project_on(folder):
    (project := Project(None)).build(folder)
    return project


@pytest.fixture
def project(tmp_path):
    rows = [(row, text, LABELS[row]) for row, text in enumerate(topical(range(4)))]
    return project_on(write_table(tmp_path / "docs.csv", ["id", "text", "label"], rows).parent)


def labels(folder):
    return ["|".join(row) for row in read_corpus(folder).labels]


def test_labels_join_a_file_as_excel_saved_it_and_can_be_undone(project, tmp_path):
    (tmp_path / "corrections.csv").write_text("备注,类别,编号\n领导要求改的,噪音,0\n", "gbk")
    project.label({"3": ["Noise", "=1+1"], "0": "Noise"})
    assert labels(tmp_path) == ["Noise", "Roads > Holes", "Noise", "Noise|=1+1"]
    project.undo_label({"3": ["Noise", "=1+1"], "0": "Noise"})
    assert labels(tmp_path) == ["噪音", *LABELS[1:]]
    assert read_table(tmp_path / "corrections.csv")[0]["备注"] == "领导要求改的"


def test_rows_that_share_an_id_are_told_apart(tmp_path):
    for name, text in zip("ab", topical([0, 1]), strict=True):
        write_table(tmp_path / f"{name}.csv", ["id", "text"], [(1, text)])
    project = project_on(tmp_path)
    with pytest.raises(TextGraphError, match=f"Several texts.*{project.built.keys[1]}"):
        project.label({"1": "first"})
    project.label(dict(zip(project.built.keys, ["first", "second"], strict=True)))
    assert labels(tmp_path) == ["first", "second"]


def test_a_file_that_excel_holds_refuses_the_label_and_stays_whole(project, tmp_path, monkeypatch):
    def as_on_windows(self, target):
        raise PermissionError(13, "Access is denied", str(self))

    project.label({"3": "Noise"})
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(TextGraphError, match="no other program has it open"):
        project.label({"0": "Noise"})
    assert labels(tmp_path) == [*LABELS[:3], "Noise"]


def test_classes_are_renamed_merged_and_renamed_back(project, tmp_path):
    project.rename_class("Roads", "Streets")
    project.rename_class("Noise", "Din")
    project.describe_class("Din", "Bars, building sites")
    assert labels(tmp_path) == ["Streets > Lighting", "Streets > Holes", "Din", ""]
    project.rename_class("Din", "NOISE")
    project.merge_classes("Streets > Holes", "Streets > Lighting")
    found = project.add_class("Parks")
    assert labels(tmp_path) == ["Streets > Lighting", "Streets > Lighting", "NOISE", ""]
    assert found.names == read_corpus(tmp_path).classes.names == ["NOISE", "Parks", "Streets > Lighting"]
    assert found.descriptions == {"NOISE": "Bars, building sites"}


def test_a_change_that_makes_no_sense_saves_nothing(project, tmp_path):
    for change, *names in [
        (project.add_class, "noise"),
        (project.add_class, "a|b"),
        (project.rename_class, "Noise", "Roads"),
        (project.rename_class, "Nothing", "Else"),
        (project.merge_classes, "Roads", "Roads > Holes"),
    ]:
        with pytest.raises(TextGraphError):
            change(*names)
    assert not (tmp_path / "classes.csv").exists()


def test_an_official_list_is_left_as_it_is(project, tmp_path):
    official = write_table(
        tmp_path / "classes.csv", ["一级分类", "二级分类"], [("Roads", "Lighting"), ("Roads", "Holes")]
    )
    before = official.read_bytes()
    project.rename_class("Roads > Holes", "Roads > Potholes")
    assert labels(tmp_path)[1] == "Roads > Potholes" and official.read_bytes() == before


def test_the_summary_counts_each_row_once_under_its_top_class_and_month(tmp_path):
    rows = [
        (text, LABELS[row % 3] * (row < 60), f"2024-{row % 10 + 1}-9")
        for row, text in enumerate(topical([0, 1, 2] * 30, words=6))
    ]
    project = project_on(write_table(tmp_path / "docs.csv", ["text", "label", "date"], rows).parent)
    assert project.summarise().unsorted == 30
    project.train("fast")
    roads, noise = (found := project.summarise()).classes
    assert (roads.name, roads.labelled, roads.total, noise.total, found.timeline.period) == (
        "Roads",
        40,
        60,
        30,
        "month",
    )
    months = Counter(row % 10 for row in range(90) if row % 3 < 2)
    assert roads.by_period == [months[month] for month in range(10)] and roads.latest == months[9]


def test_words_are_marked_as_the_text_spells_them():
    assert marked("電梯…坏了 LIFT lifts", ["电梯", "lift"]) == ["", "電梯", "…坏了 ", "LIFT", " lifts"]
