"""Rows and labels that once went astray. `test_weeks_of_use.py` mixes these cases at random."""

import os
import shutil
import tracemalloc

import pandas as pd
import pytest

from tests.toy_corpora import read_table, topical, write_table
from textgraph import Project, TextGraphError
from textgraph.core.labels import LabelSource
from textgraph.corpus import read_corpus
from textgraph.corpus.row_keys import row_key


def by_text(corpus):
    return dict(zip(corpus.texts, map("|".join, corpus.labels), strict=True))


def noted(corpus, words):
    return any(words in note for note in corpus.notes)


def project_on(folder, **options):
    (project := Project(None)).build(folder, **options)
    return project


@pytest.mark.parametrize(
    ("name", "rows", "labelled"),
    [("own-output", 60, 30), ("stale-output", 30, 30), ("same-file-twice", 20, 0), ("other-key", 30, 30)],
)
def test_no_row_or_label_is_invented_or_lost(inputs, name, rows, labelled):
    corpus = read_corpus(inputs / name)
    assert (len(corpus.ids), sum(map(bool, corpus.labels))) == (rows, labelled) and corpus.classes is None
    assert noted(corpus, "count once") == (name == "same-file-twice")


@pytest.mark.parametrize(
    ("name", "rows", "identifier", "start"),
    [("ids-grow", 12, "1", "The bar"), ("excel-ids", 12, "001", "The litter"), ("edited-text", 3, "1", "Loud music")],
)
def test_a_correction_finds_its_row_after_a_change(inputs, name, rows, identifier, start):
    corpus = read_corpus(inputs / name)
    row = corpus.label_sources.index(LabelSource.CORRECTION)
    assert (len(corpus.ids), corpus.ids[row], corpus.labels[row]) == (rows, identifier, ("Noise",))
    assert corpus.texts[row].startswith(start) and "13800000000" not in "".join(corpus.texts)
    assert noted(corpus, "rows added for their labels, as no export has them (1): id '3'") == (name == "edited-text")


@pytest.mark.parametrize(
    ("read", "now", "found"),
    [
        ("三号楼电梯坏了，请联系张三13800138000", "三号楼电梯坏了，请联系某某138****8000", True),
        ("The lfit in block three is broken", "The lift in block three is broken", True),
        ("The lift is broken", "The lift is broken. It is the third time", True),
        ("电梯坏了请维修", "路灯坏了请维修", False),
        ("In week one the lift in block 1 broke", "In week two the lift in block 1 broke", False),
        ("Call Ann Lee on 13800138000", "[removed]", False),
    ],
)
def test_an_edited_text_keeps_its_label_and_another_with_its_id_does_not(save, tmp_path, read, now, found):
    other = "In week two the lift in block 2 broke"
    write_table(tmp_path / "export.csv", ["id", "text"], [[1, now], [2, other]])
    write_table(tmp_path / "corrections.csv", ["id", "label", "text"], [[1, "x", read]])
    corpus = read_corpus(tmp_path)
    assert by_text(corpus) == {now: "x" * found, other: ""} and noted(corpus, "labels not used") != found


@pytest.mark.parametrize("id_name", ["id", "序号"])
@pytest.mark.parametrize("later", [{"text_column": "body"}, {"text_column": ["body", "title"], "id_column": "ticket"}])
def test_labels_outlast_a_choice_of_columns(tmp_path, id_name, later):
    titles, bodies = topical([0, 1] * 5, own=1, shared=1), topical([0, 1] * 5, seed=1, own=9)
    rows = [[n, f"T{n}", title, body] for n, (title, body) in enumerate(zip(titles, bodies, strict=True))]
    write_table(tmp_path / "export.csv", [id_name, "ticket", "title", "body"], rows)
    project = project_on(tmp_path, text_column="title")
    project.label({project.built.ids[3]: "x"})
    sheet = project.suggest(3).query("text != @titles[3]")[:1].assign(label="y")
    sheet.to_csv(tmp_path / "batch.csv", index=False)
    expected = ["x" * (row == 3) + "y" * (title == sheet.text.iloc[0]) for row, title in enumerate(titles)]
    assert project_on(tmp_path, **later).built.labels.cells() == expected


def test_a_key_depends_on_no_other_file(save, tmp_path):
    save("b.csv", "id,text\n1,the lift is broken\n")
    alone = project_on(tmp_path).built.keys
    save("a.csv", "id,text\n1,bins are full\n2,loud music\n")
    built = project_on(tmp_path).built
    assert built.keys[2:] == alone and built.ids == ["1", "2", "1"]


def test_a_text_that_recurs_is_another_row_unless_its_table_is_a_copy(save, tmp_path):
    save("a.csv", "text,date\nlift broken,2024-03-01 09:00:00\nbins full,2024-03-02\nloud music,2024-03-03\n")
    save("b.csv", "text\nlift broken\nno water\n")
    save("c.csv", "text,date\nlift broken,2024-04-01\nbins full,2024-04-02\n")
    assert len(read_corpus(tmp_path).ids) == 7
    save("d.csv", "date,text\n3/1/2024 9:00,lift broken\n3/2/2024,bins full\n3/9/2024,a new one\n")
    assert len(read_corpus(tmp_path).ids) == 8


def test_of_two_versions_of_an_export_the_later_gives_the_text(save, tmp_path):
    rest = "002,bins are full\n003,loud music\n"
    os.utime(save("a.csv", f"id,text\n001,the lift is broken so call Ann\n{rest}"), (1e9, 1e9))
    save("b.csv", f"id,text\n1,the lift is broken\n{rest}")
    assert read_corpus(tmp_path).texts == ["the lift is broken", "bins are full", "loud music"]


@pytest.mark.parametrize(("words", "rows"), [(topical([0] * 9), 9), (["the lift in our block broke down"] * 9, 18)])
def test_an_output_is_of_an_export_that_was_redacted_but_not_of_one_from_the_same_template(tmp_path, words, rows):
    write_table(tmp_path / "a.csv", ["id", "text"], [[n, f"{text} {n} somewhere"] for n, text in enumerate(words)])
    sorted_rows = [[n, f"{text} {n} Elmwood", "x"] for n, text in enumerate(words)]
    write_table(tmp_path / "b.csv", ["id", "text", "predicted"], sorted_rows)
    assert len(read_corpus(tmp_path).ids) == rows


def test_a_blank_text_takes_no_label_to_a_namesake_where_ids_start_again(save, tmp_path):
    save("a.csv", "id,text\n1,lift broken\n2,bins full\n3,loud music\n")
    save("b.csv", "id,text,label\n1,no water,x\n2,,empty\n")
    assert by_text(read_corpus(tmp_path))["bins full"] == ""


@pytest.mark.parametrize("ids", [False, True])
def test_copies_of_a_corrected_text_cost_no_more_than_other_rows(tmp_path, ids):
    rows = [[number * ids or "", "the lift is broken"] for number in range(1, 2_001)]
    write_table(tmp_path / "export.csv", ["id", "text"], rows)
    write_table(tmp_path / "sorted.csv", ["id", "text", "predicted", "corrected"], [[*row, "a", "b"] for row in rows])
    write_table(
        tmp_path / "corrections.csv", ["id", "text", "label"], [[f"x{n}", rows[0][1], "b"] for n in range(2_000)]
    )
    tracemalloc.start()
    corpus = read_corpus(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert corpus.labels == [("b",)] * 2_000 and peak < 20e6


@pytest.fixture
def weekly(tmp_path):
    texts = topical([0, 1] * 20)
    rows = [[n, text, "ab"[n % 2] * (n < 20)] for n, text in enumerate(texts)]
    return project_on(write_table(tmp_path / "docs.csv", ["id", "text", "label"], rows).parent)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_no_untouched_output_says_anything(weekly, tmp_path, suffix):
    weekly.label({"0": "b", "30": "b"})
    weekly.build(tmp_path)
    weekly.train("fast")
    docs = tmp_path / "docs.csv"
    weekly.classify(docs, output=tmp_path / f"a.{suffix}", top_k=2)
    weekly.classify(tmp_path / f"a.{suffix}", output=tmp_path / f"b.{suffix}")
    weekly.evaluate(docs, output=tmp_path / f"c.{suffix}")
    weekly.keywords(docs, output=tmp_path / f"d.{suffix}")
    weekly.similar(id="30", top=40, output=tmp_path / f"e.{suffix}")
    for name in "audit", "discover", "suggest":
        getattr(weekly, name)(output=tmp_path / f"{name}.{suffix}")
    weekly.undo_label({"0": "b", "30": "b"})
    docs.write_text(docs.read_text().replace(",a\n", ",c\n"))
    assert list(map("|".join, read_corpus(tmp_path).labels)) == ["c", "b"] * 10 + [""] * 20


def test_a_label_typed_in_a_listing_is_read_only_if_it_shows_as_typed(weekly, tmp_path):
    weekly.discover(output=(path := tmp_path / "groups.csv"))
    groups = pd.read_csv(path, dtype=str, keep_default_na=False)
    groups.loc[[0, 30], "label"] = "c"
    groups.to_csv(path, index=False)
    assert [row for row, labels in enumerate(read_corpus(tmp_path).labels) if labels == ("c",)] == [0, 30]
    groups.drop(columns="check:label").to_csv(path, index=False)
    corpus = read_corpus(tmp_path)
    assert ("c",) not in corpus.labels and noted(corpus, "type yours under 'corrected'")


def test_sources_rank_and_only_peoples_labels_measure(weekly, tmp_path):
    weekly.label({"21": "a"})
    weekly.label({str(row): "b" for row in range(30)}, source="llm")
    weekly.build(tmp_path)
    labels = weekly.built.labels
    assert labels.cells()[:30] == ["a", "b"] * 10 + ["b", "a"] + ["b"] * 8
    assert labels.sources[19:23].tolist() == [
        LabelSource.EXPORT,
        LabelSource.LLM,
        LabelSource.CORRECTION,
        LabelSource.LLM,
    ]
    for model in "fast", "gcn":
        weekly.train(model)
        assert len(held_out := weekly.model.record.held_out) and labels.by_people[held_out].all()
    assert weekly.evaluate(tmp_path).rows == 21
    with pytest.raises(TextGraphError, match="not a label's source"):
        weekly.label({"1": "a"}, source="robot")


def test_a_machines_label_teaches_less_than_a_persons(tmp_path):
    write_table(tmp_path / "docs.csv", ["id", "text"], [[1, "alpha word"], [2, "gamma word"]])
    for machine, person in ("1", "2"), ("2", "1"):
        project = project_on(tmp_path)
        project.label({machine: "machine"}, source="llm")
        project.label({person: "person"})
        project.build(tmp_path)
        project.train("linear")
        assert project.predict(["word"]).labels == ["person"]
        (tmp_path / "corrections.csv").unlink()


def test_a_vendors_table_joins_on_its_codes_but_a_numbered_taxonomy_does_not(inputs, tmp_path):
    shutil.copy(inputs / "other-key/profiles.csv", tmp_path)
    rows = [list(row.values()) for row in read_table(inputs / "other-key/industries.csv")]
    write_table(
        tmp_path / "a.csv", ["代码", "简称", "行业"], [[row[0], f"浦江第{n}银行", row[2]] for n, row in enumerate(rows)]
    )
    corpus = read_corpus(tmp_path)
    assert corpus.labels == [(row[2],) for row in rows] and noted(corpus, "joined on '代码'")
    write_table(tmp_path / "profiles.csv", ["id", "text"], enumerate(topical([0] * 5)))
    write_table(tmp_path / "a.csv", ["代码", "一级分类", "二级分类"], [[1, "市政", "路灯"], [2, "市政", "垃圾"]])
    corpus = read_corpus(tmp_path)
    assert not any(corpus.labels) and len(corpus.classes) == 2


def test_a_link_to_a_reused_id_needs_its_key(weekly, tmp_path):
    [text] = topical([1], seed=5)
    write_table(tmp_path / "more.csv", ["id", "text"], [[1, text]])
    weekly.build(tmp_path)
    weekly.train("fast")
    assert weekly.model.position(row_key("1", text)) == 40 and weekly.model.position("2") == 2
    with pytest.raises(TextGraphError, match="several corpus texts"):
        weekly.predict([text], links=[["1"]])
