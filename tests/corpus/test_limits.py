import os
import zipfile

import pytest

from textgraph.core.errors import TextGraphError, require
from textgraph.corpus import limits, open_rows, read_corpus


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("a.csv", limits.MAX_CORPUS_TABLE_BYTES + 1),
        ("a.csv", 3 * limits.MAX_LINE_BYTES),  # one endless line
        ("a.jsonl", 3 * limits.MAX_LINE_BYTES),
        ("a.pdf", limits.MAX_DOCUMENT_BYTES + 1),
        ("a.txt", limits.MAX_LINE_BYTES + 1),
    ],
)
def test_an_oversized_file_is_refused(save, tmp_path, name, size):
    os.truncate(save(name, '{"text": "a"}\n' if name == "a.jsonl" else "text\n"), size)  # sparse, so it takes no disk
    with pytest.raises(TextGraphError, match="limit"):
        read_corpus(tmp_path)


def test_an_oversized_text_is_refused(save):
    with pytest.raises(TextGraphError, match="row 3.*limit"):
        read_corpus(save("a.csv", "id,text\n1,a\n2," + "a" * (limits.MAX_TEXT_CHARS + 1)))


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx"])
def test_unpacked_size_is_checked_before_unpacking(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("part.xml", "<a/>")
        archive.getinfo("part.xml").file_size = limits.MAX_UNPACKED_XLSX_BYTES + 1
    with pytest.raises(TextGraphError, match="when unpacked; the limit"):
        open_rows(tmp_path / name)


def test_a_far_corner_counts_only_if_it_holds_a_value(save_workbook, read_all):
    def fill(workbook):
        workbook["data"]["XFD1048576"] = "stray"

    def only_format(workbook):
        workbook["data"]["XFD1048576"].number_format = "@"

    with pytest.raises(TextGraphError, match="stray cells"):
        open_rows(save_workbook("a.xlsx", fill, data=[["text"], ["a"]]))
    assert read_all(save_workbook("b.xlsx", only_format, data=[["text"], ["a"]])) == ["a"]


def test_a_missing_extra_names_its_install_command():
    assert require("json", "serve").__name__ == "json"
    with pytest.raises(TextGraphError, match=r'pip install "\.\[serve\]"'):
        require("no_such_package.module", "serve")
