import os
from datetime import datetime

import openpyxl
import pytest

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Form, check_output, open_rows, open_writer, read_corpus

DOCS = "id,text,label\n1,the lift is broken,repair\n2,bins are full,waste\n3,loud music,\n"


def classified(path, header, rows, choices=("repair", "waste"), **typed):
    """An output in which every row is predicted "wrong". `typed` gives a column's cells, by row from 0."""
    with open_writer(path, header, ["predicted", "confidence"], form=Form(choices, ("predicted",))) as writer:
        writer.write(rows, [["wrong"] * len(rows), [0.5] * len(rows)])
    book = openpyxl.load_workbook(path)
    names = [cell.value for cell in book.active[1]]
    for name, cells in typed.items():
        for row, value in cells.items():
            book.active.cell(row + 2, names.index(name) + 1, value)
    book.save(path)
    return path


def by_text(corpus):
    return [(text, "|".join(labels)) for text, labels in zip(corpus.texts, corpus.labels, strict=True)]


def test_the_list_overrides_unlabels_and_adds(save, tmp_path):
    save("docs.csv", DOCS)
    save("more.csv", "id,label\n1,other\n3,other\n")
    save("corrections.csv", 'id,label,text\n1,noise,\n2,,\n3,"waste;other",\n1,waste,\n9,repair,a new text\n')
    corpus = read_corpus(tmp_path)
    assert corpus.ids == ["1", "2", "3", "9"] and corpus.labels == [("waste",), (), ("waste", "other"), ("repair",)]
    assert not any("conflict" in note or "disagree" in note for note in corpus.notes)


def test_a_list_may_be_empty_or_give_reasons_but_needs_its_columns(save, tmp_path):
    save("docs.csv", DOCS)
    for content, label in ("id,label\n", ()), ("id,label,why\n3,noise,it is about a party next door\n", ("noise",)):
        save("corrections.csv", content)
        assert read_corpus(tmp_path).labels == [("repair",), ("waste",), label]
    save("corrections.csv", "id,whatever\n1,a\n2,b\n")
    with pytest.raises(TextGraphError, match="corrections.csv"):
        read_corpus(tmp_path)


@pytest.mark.parametrize("ids", [None, ["2", "1", "3"]], ids=["no ids", "ids restart"])
def test_an_output_corrects_old_rows_and_adds_new_ones(save, tmp_path, ids):
    save("docs.csv", DOCS)
    texts = ["bins are full", "a pipe leaks", "no parking"]
    header, rows = (
        (["id", "text"], list(map(list, zip(ids, texts, strict=True)))) if ids else (["text"], [[t] for t in texts])
    )
    classified(tmp_path / "week.xlsx", header, rows, corrected={0: "Repair", 1: "repair"})
    assert by_text(read_corpus(tmp_path)) == [
        ("the lift is broken", "repair"),
        ("bins are full", "repair"),
        ("loud music", ""),
        ("a pipe leaks", "repair"),
        ("no parking", ""),
    ]


def test_an_output_beside_its_own_input_repeats_no_row(save, tmp_path):
    texts = ["bins are full", "loud music", "bins are full"]
    save("week.csv", "text\n" + "\n".join(texts))
    classified(tmp_path / "a.xlsx", ["text"], [[text] for text in texts], corrected={2: "waste"})
    corpus = read_corpus(tmp_path)
    assert by_text(corpus) == list(zip(texts, ["waste", "", "waste"], strict=True)) and not corpus.other_columns


def test_the_newest_output_wins_and_the_list_beats_both(save, tmp_path):
    save("docs.csv", DOCS)
    os.utime(save("corrections.csv", "id,label\n2,listed\n"), (1e9, 1e9))
    for name, moment in ("b", 1.1e9), ("a", 1.2e9):
        path = save(
            f"{name}.csv", f"id,text,corrected,predicted\n1,the lift is broken,{name},x\n2,bins are full,{name},x\n"
        )
        os.utime(path, (moment, moment))
    corpus = read_corpus(tmp_path)
    assert corpus.labels == [("a",), ("listed",), ()]
    assert any("disagree (3)" in note and "'a' is used, and not 'b'" in note for note in corpus.notes)


def test_overtyping_is_reported_and_typing_is_never_written_over(save, tmp_path):
    save("docs.csv", DOCS)
    path, rows = tmp_path / "week.xlsx", [[f"text number {row}"] for row in range(1_200)]
    check_output(classified(path, ["text"], rows))
    assert not any("overtyped" in note for note in read_corpus(tmp_path).notes)
    classified(path, ["text"], rows, predicted={1_100: "waste"})
    corpus = read_corpus(tmp_path)
    assert not any(corpus.labels[3:]) and any("overtyped" in note and "row 1102" in note for note in corpus.notes)
    for typed in path, classified(tmp_path / "other.xlsx", ["text"], rows, corrected={1_100: "waste"}):
        with pytest.raises(TextGraphError, match="someone typed"):
            check_output(typed)


def test_the_sheet_to_work_in(tmp_path):
    header = ["text", "code", "card", "votes", "day", "moment"]
    rows = [
        ["=1+1", "000001", "110101199001011234", "3", "2024-03-01", "2024-03-01 10:20:30"],
        ["12", "600519", "13800138000", "-2.5", "unknown", "2024-03-02 00:00:01"],
        ["words", "", "", "", "2024-03-03", ""],
    ]
    choices = [f"=class {number}" for number in range(600)]
    path = classified(tmp_path / "a.xlsx", header, rows, choices)
    sheet, listed = openpyxl.load_workbook(path).worksheets
    assert [cell.value for cell in sheet[2]][:6] == [
        *rows[0][:3],
        3,
        datetime(2024, 3, 1),
        datetime(2024, 3, 1, 10, 20, 30),
    ]
    assert [cell.value for cell in sheet[3]][:5] == [*rows[1][:3], -2.5, "unknown"] and sheet["A2"].data_type == "s"
    assert [row[:6] for batch in open_rows(path) for row in batch.cells] == rows
    [rule] = sheet.data_validations.dataValidation
    assert sheet["I1"].value == "corrected" and str(rule.sqref) == "I2:I4" and rule.formula1.endswith("$A$600")
    assert [cell.value for cell in listed["A"]] == choices and listed.sheet_state == "hidden"
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:J4") and sheet.column_dimensions["J"].hidden
