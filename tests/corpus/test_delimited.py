import subprocess
import sys

import pytest

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, open_rows, read_corpus

CLEAN = 'id,text,label\n1,"电梯坏了, 没人修",维修\n2,垃圾没人收,\n'


@pytest.mark.parametrize("name", ["gbk.csv", "excel-unicode.txt", "bom.csv", "legacy.xls"])
def test_every_saved_form_gives_the_same_rows(inputs, name):
    corpus = read_corpus(inputs / name)
    assert corpus.ids == ["1", "2"]
    assert corpus.texts == ["𠮷祥小区三号楼停水两天了", "楼下垃圾桶满了没人清运"]
    assert corpus.columns.text == ("内容",)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n"),
        CLEAN.replace("\n", ",\n").replace("label,", "label"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        "三月留言\n\n" + CLEAN,
        "Title,March\nExported,2024-03-01\n" + CLEAN,
        "sep=;\nid;text;label\n1;电梯坏了, 没人修;维修\n2;垃圾没人收;",
        "ID \t Text\tLABEL\n 1 \t电梯坏了, 没人修\t维修\u3000\n2\t垃圾没人收\t\n",
        'id, text, label\n1, "电梯坏了, 没人修", 维修\n2, 垃圾没人收, \n',
        CLEAN.replace("2,", "id,text,label\n2,"),
        CLEAN.replace("没人收,", "没人收"),
    ],
)
@pytest.mark.parametrize("name", ["a.CSV", "a.txt", "a.xls"])
def test_untidy_files_read_like_the_clean_one(save, name, content):
    corpus = read_corpus(save(name, content))
    assert (corpus.ids, corpus.labels) == (["1", "2"], [("维修",), ()])
    assert corpus.texts == ["电梯坏了, 没人修", "垃圾没人收"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\n1,fine\n2,"open\n3,swallowed\n', "row 3: .*quote"),
        ('id,text\n1,"open\n2,"another"\n', "row 2: .*quote"),
        ('id\ttext\n1\t"open\nline\n2\t"another"\n', "row 2: .*quote"),
        ("id,text\n1,fine\n2,hello, world\n", "row 3: expected 2 cells.*found 3"),
        ("text,label\nfine,a\nhello, world,\n", "row 3: expected 2 cells"),
        ("id,text\n1,broken\nline\n", "row 3: expected 2 cells.*found 1"),
        ("1,7\n2,8\n3,9\n", "no text column.*'column2', whose first row is '1', '7'.*--text-column"),
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("id,text\n", "holds no texts"),
        ("```csv\nid,text\n1,a\n```\n", "code fence"),
        ("<html><p>Please log in</p>", "web page"),
        (bytes(range(256)) * 4, "not text"),
        (("id,text\n" + "".join(f"{n},电梯坏了没人修\n" for n in range(9000))).encode() + b"x,\xb5\xe7", "encodings"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_faults_are_named_and_never_misread(save, content, message):
    with pytest.raises(TextGraphError, match=f"a.csv.*{message}"):
        read_corpus(save("a.csv", content))


def test_a_short_row_is_mentioned(save):
    assert "from row 3" in read_corpus(save("a.csv", "text,label\na,x\nb\n")).notes[-1]


def test_tab_separated_text_may_hold_bare_quotes(save, inputs, read_all):
    assert read_all(save("a.tsv", 'id\ttext\n1\t"Best" lift ever\n')) == ['"Best" lift ever']
    texts = read_all(inputs / "tsv-quotes-merge.tsv")
    assert len(texts) == 9 and texts[:3:2] == ['"The lift is broken again', 'The leaking pipe is 2"']
    late = "text\tlabel\n" + "the lift is broken again\ta\n" * 9000 + '"open\ta\nshut"\tb\n'
    assert read_all(save("a.tsv", late))[-2:] == ['"open', 'shut"']
    assert read_all(save("a.tsv", 'id\ttext\n1\t"two\nlines"\n')) == ["two\nlines"]


def test_a_lone_column_keeps_its_commas_and_inner_gaps(save, read_all):
    path = save("a.csv", 'text\nhello, world\n\n\n"a, b"\n\n\n')
    assert read_all(path, batch_rows=1) == read_all(path) == ["hello, world", "", "", "a, b"]
    assert read_corpus(path).texts == ["hello, world", "a, b"]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_very_long_cell_is_read_whole(save, read_all, encoding):
    text = "小区居民反映情况" * 37_500 + "电梯坏了"
    assert read_all(save("a.csv", f'id,text\n1,"{text}"\n', encoding)) == [text]


def test_cells_come_as_typed(inputs, read_all):
    assert read_all(inputs / "ids.csv", "ids") == ["202403150000012345", "202403150000012346", "", "000001"]
    assert read_all(inputs / "ids.csv")[-1] == "楼道需要消毒,\n味道很大"
    assert read_all(inputs / "no-evidence.csv") == ["", "   ", "！！！", "😀", "zzqx", "的 了"]
    assert read_all(inputs / "widths.csv") == ["Ａ股ＩＰＯ募资１２.５亿", "A股IPO募资12.5亿"]


def test_batches_are_bounded_and_report_progress(save):
    rows = open_rows(save("a.csv", "id,text\n" + "1,the lift is broken again\n" * 5000), batch_rows=1200)
    batches = list(rows)
    assert sum(len(batch.cells) for batch in batches) == 5000
    assert max(len(batch.cells) for batch in batches) <= 1200
    progress = [batch.progress for batch in batches]
    assert progress == sorted(progress) and 0 < progress[0] < 0.5 and progress[-1] == 1
    assert rows.columns == Columns(("text",), (), "id")


def test_csv_needs_no_heavy_library(inputs, tmp_path):
    script = """
import pathlib, sys
from textgraph.corpus import open_rows, open_writer
rows = open_rows(pathlib.Path(sys.argv[1]))
with open_writer(pathlib.Path(sys.argv[2]), rows.header, []) as writer:
    for batch in rows:
        writer.write(batch.cells, [])
assert not {"pandas", "pyarrow", "xlsxwriter", "python_calamine", "docx", "rich"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, inputs / "gbk.csv", tmp_path / "out.csv"], check=True)
