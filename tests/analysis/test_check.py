"""Random checks, from the draw to the summary. The labels are from an archive, and the texts from elsewhere."""

from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.toy_corpora import topical, write_table
from textgraph import Project, TextGraphError
from textgraph.corpus import read_corpus
from textgraph.models.review import ONLY_START, UNLIKE_LABELLED


def district(classes, seed, place=9):
    """Texts that all have some words which the archive lacks. One in six is about nothing in particular."""
    places, texts = topical([place] * len(classes), seed, words=6, own=3, shared=0), topical(classes, seed, 25, own=3)
    vague = topical(classes, seed + 1, 25, own=0)
    return [f"{vague[row] if row % 6 == 0 else text} {places[row]}" for row, text in enumerate(texts)]


def classes_of(count, seed, kinds=3):
    return np.random.default_rng(seed).integers(kinds, size=count)


class Hotline:
    def __init__(self, folder, kinds=3, name="c{}".format):
        self.folder, self.project, self.name, self.truth = folder, Project(None), name, {}
        archive = classes_of(150, 0)
        rows = zip(topical(archive, words=25, own=3), map(name, archive), strict=True)
        write_table(folder / "archive.csv", ["text", "label"], rows)
        self.add("new.csv", district(classes := classes_of(900, 1, kinds), 1), classes)
        self.later = district(later := classes_of(600, 2, kinds), 5)
        self.later_labels = np.array(list(map(name, later)))

    def add(self, file, texts, classes):
        self.truth |= dict(zip(texts, map(self.name, classes), strict=True))
        write_table(self.folder / file, ["id", "text"], enumerate(texts))
        self.project.build(self.folder)

    def drawn(self, count=200):
        sheet = self.project.check(count)
        return sheet.assign(label=sheet.text.map(self.truth))

    def trained(self, sheet=None, file="check.csv", model="fast"):
        if sheet is not None:
            sheet.to_csv(self.folder / file, index=False)
        self.project.build(self.folder)
        return self.project.train(model)

    def passed(self):
        """The share of later texts that pass, and of those that are right."""
        said = self.project.predict(self.later)
        passes = np.array(said.review) == ""
        return passes.mean(), (np.array(said.labels) == self.later_labels)[passes].mean() if passes.any() else 1


@pytest.fixture
def hotline(tmp_path):
    return Hotline(tmp_path)


@pytest.mark.parametrize("model", ["fast", "dgat", "linear", "gcn"])
def test_a_check_lets_the_sure_rows_of_a_new_district_pass(hotline, model):
    before, said = hotline.trained(model=model), hotline.project.predict(hotline.later)
    assert "unlike the labelled ones" in before and "textgraph check" in before and "no class" not in before
    assert set(said.review[1::6]) <= {UNLIKE_LABELLED, "unlike the corpus"} and said.confidence[1::6].mean() > 0.8
    after = hotline.trained(hotline.drawn(), model=model)
    (share, right), check = hotline.passed(), hotline.project.model.record.check
    assert f"On {check.rows} rows checked at random" in after and "more checks would" in after and "unlike" not in after
    assert check.rows == (200 if model != "gcn" else pytest.approx(120, abs=15)) and not check.skipped
    assert share > 0.7 and right > 0.93 and share == pytest.approx(hotline.project.model.review.accepted, abs=0.06)
    assert check.accuracy == pytest.approx(5 / 6 + 1 / 18, abs=0.06)


def test_a_class_that_the_check_meets_becomes_known(tmp_path):
    hotline = Hotline(tmp_path, kinds=4)
    hotline.trained(hotline.drawn())
    assert "c3" in hotline.project.model.space.names and min(hotline.passed()) > 0.7


def test_no_check_is_scored_by_a_model_that_saw_it(hotline):
    """The answers are noise, and forty are the only examples of classes that are named after their very texts."""
    sheet = hotline.drawn().assign(label=[f"c{number}" for number in classes_of(200, 7)])
    sheet.loc[:39, "label"] = sheet.text[:40]
    hotline.trained(sheet)
    record = hotline.project.model.record
    assert len(record.check_rows) == 200 and record.check.accuracy < 0.35 and hotline.passed()[0] < 0.05


@pytest.mark.parametrize("way", ["blank", "deleted"])
def test_skipping_the_hard_rows_does_not_flatter_the_model(hotline, way):
    sheet = hotline.drawn()
    hard = sheet.id.astype(int) % 6 == 0
    hard.iloc[-1] = False
    printed = hotline.trained(sheet[~hard] if way == "deleted" else sheet.assign(label=sheet.label.mask(hard, "")))
    check = hotline.project.model.record.check
    assert (check.rows, check.skipped) == (200, hard.sum()) and check.accuracy <= 1 - hard.mean()
    assert "skipped" in printed and hotline.passed()[1] > 0.93


def test_stopping_early_is_not_skipping_however_the_sheet_is_sorted(hotline):
    sheet = hotline.drawn()
    sheet.loc[80:, "label"] = ""
    hotline.project.label({sheet.row_key[190]: "c0"})  # as from the review screen
    hotline.trained(sheet.sort_values("text"))
    check = hotline.project.model.record.check
    assert (check.rows, check.skipped) == (80, 0)
    sheet.loc[10:, "label"] = ""
    assert "has 10 rows so far" in hotline.trained(sheet) and hotline.passed()[0] < 0.05


def test_a_sheet_whose_header_was_retyped_is_still_a_check(hotline):
    hotline.drawn(40).rename(columns=lambda name: name.replace("_", " ").title()).to_csv(
        hotline.folder / "check.csv", index=False
    )
    assert len(read_corpus(hotline.folder).checks.reached_rows) == 40


def test_checks_add_up_until_a_fresh_one_is_worse(hotline):
    hotline.trained(first := hotline.drawn(100))
    second = hotline.drawn(100)
    assert not set(first.row_key) & set(second.row_key)
    assert "no worse" in hotline.trained(second, "second.csv") and hotline.project.model.record.check.rows == 200
    third = hotline.drawn(60).assign(label=[f"c{number}" for number in classes_of(60, 7)])
    assert "got worse" in hotline.trained(third, "third.csv") and hotline.project.model.record.check.rows == 60
    assert hotline.passed()[0] < 0.3


def test_a_class_that_arrives_after_the_check_does_not_pass(hotline):
    hotline.trained(hotline.drawn())
    hotline.add("newer.csv", district([5] * 400, 3), [5] * 400)
    assert "unlike the checked ones" in hotline.trained()
    assert np.mean(np.array(hotline.project.predict(district([5] * 100, 4)).review) == "") < 0.05


def test_the_summary_agrees_with_classify_and_the_checks_correct_it(hotline):
    hotline.trained(hotline.drawn())
    project = hotline.project
    summary, built = project.summarise(), project.built
    said = project.classify(pd.DataFrame({"text": np.array(built.texts)[~built.labels.labelled]}))
    true = Counter(
        hotline.truth.get(text, label) for text, label in zip(built.texts, built.labels.cells(), strict=True)
    )
    for volume in summary.classes:
        own = said[said.predicted == volume.name]
        assert (volume.sure, volume.unsure) == ((own.review == "").sum(), (own.review != "").sum())
        assert abs(volume.estimate[0] - true[volume.name]) <= 1.5 * volume.estimate[1] < 60  # three standard errors
    assert summary.quality.checked == 200 and any("checked at random" in line for line in summary.quality.caveats)


def test_a_listed_class_with_no_labels_changes_no_count(hotline):
    hotline.trained()
    before = {volume.name: volume.total for volume in hotline.project.summarise().classes}
    hotline.project.add_class("weddings")
    hotline.trained()
    after = hotline.project.summarise()
    assert after.unsorted == 0 and {each.name: each.total for each in after.classes} == pytest.approx(before, abs=25)


def test_checks_that_stop_at_the_top_of_a_tree_pass_rows_there(tmp_path):
    hotline = Hotline(tmp_path, kinds=3, name=["a > x", "a > y", "b > z"].__getitem__)
    sheet = hotline.drawn()
    assert "down to level 1" in hotline.trained(sheet.assign(label=sheet.label.str[0]))
    said = hotline.project.predict(hotline.later)
    safe = np.array(said.safe)
    assert all(said.review) and said.review.count(ONLY_START) == (safe != "").sum() > 400
    assert (safe == hotline.later_labels.astype("U1"))[safe != ""].mean() > 0.93


def test_the_draw_is_even_over_the_latest_unlabelled_rows(tmp_path):
    days = np.datetime64("2024-01-01") + np.arange(600) // 2
    rows = [[n, text, "x" * (n % 10 == 0), days[n]] for n, text in enumerate(topical([0] * 600))]
    write_table(tmp_path / "docs.csv", ["id", "text", "label", "date"], rows)
    (project := Project(None)).build(tmp_path)
    counts = Counter()
    for seed in range(200):
        (drawer := Project(None, seed=seed)).built = project.built
        counts.update(drawer.check(20).id.astype(int))
    assert min(counts) in range(480, 495) and all(n % 10 for n in counts) and len(counts) in (100, 101)
    assert min(counts.values()) > 15 and max(counts.values()) < 70  # 40 each, give or take 6


def test_the_command_writes_a_sheet_that_the_next_build_reads(cli, tmp_path):
    write_table(tmp_path / "corpus/docs.csv", ["text"], [[text] for text in topical([0, 1] * 20)])
    cli("build", "corpus", cwd=tmp_path)
    assert "Drew 8" in cli("check", "--count", 8, "--output", sheet := tmp_path / "corpus/c.xlsx", cwd=tmp_path).stderr
    book = openpyxl.load_workbook(sheet)
    assert [cell.value for cell in book.active[1]][:3] == ["id", "text", "label"]
    for row in 2, 3, 5:
        book.active.cell(row, 3, "甲")
    book.save(sheet)
    assert "Labels: 3 from random checks" in cli("build", "corpus", cwd=tmp_path).stdout
    assert read_corpus(tmp_path / "corpus").checks.reached.tolist() == [True] * 4 + [False] * 4
    assert "exists" in cli("check", "--output", sheet, cwd=tmp_path, check=False).stderr
    book.active.cell(2, 5, "first")
    book.save(sheet)
    with pytest.raises(TextGraphError, match="row 2.*was changed"):
        read_corpus(tmp_path / "corpus")
