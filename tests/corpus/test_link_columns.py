import pytest

from tests.toy_corpora import write_table
from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, open_rows, read_corpus


def table(path, **columns):
    rows = [[f"text number {row}", *cells] for row, cells in enumerate(zip(*columns.values(), strict=True))]
    return write_table(path, ["text", *columns], rows)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["A1; a2", "ａ２", ""], [["a1", "a2"], ["a2"], []]),
        (["A1 A2", "A3 A4"], [["a1", "a2"], ["a3", "a4"]]),
        (["Li, Wei; Ann Lee", "Li, Na"], [["li, wei", "ann lee"], ["li, na"]]),
        (["张三、李四", "李四"], [["张三", "李四"], ["李四"]]),
        (["['Ann Lee', 'Bo Li']", "['Bo Li']"], [["ann lee", "bo li"], ["bo li"]]),
    ],
)
def test_the_whole_column_decides_its_separator(tmp_path, cells, values):
    corpus = read_corpus(table(tmp_path / "a.csv", who=cells), Columns(links=("Who",)))
    assert corpus.link_values == [tuple(f"who: {value}" for value in row) for row in values]
    assert not any(corpus.labels)


def test_new_rows_are_split_as_the_corpus_was(tmp_path):
    columns = read_corpus(table(tmp_path / "a.csv", who=["甲、乙", "乙"]), Columns(links=("who",))).columns
    table(tmp_path / "new/b.csv", WHO=["丙、丁"])
    for path in tmp_path / "new/b.csv", tmp_path / "new":
        assert [batch.link_values for batch in open_rows(path, remembered=columns)] == [[("who: 丙", "who: 丁")]]
    rows = open_rows(table(tmp_path / "c.csv", other=["x"]), remembered=columns)
    assert [batch.link_values for batch in rows] == [[()]] and "lack" in rows.notes[-1]
    with pytest.raises(TextGraphError, match="one of 'who'"):
        read_corpus(tmp_path / "a.csv", Columns(links=("nobody",)))


def test_only_likely_columns_are_pointed_out(tmp_path):
    rows = range(300)
    path = table(
        tmp_path / "a.csv",
        label=[row % 2 for row in rows],
        caller=[f"U{row // 3}" for row in rows],
        ticket=[f"T{row}" for row in rows],
        channel=[f"C{row % 4}" for row in rows],
        when=[f"2024-{row % 12 + 1}-{row % 5 + 1}" for row in rows],
        thumbs=[row % 60 for row in rows],
    )
    corpus = read_corpus(path)
    [note] = [note for note in corpus.notes if "--link-column" in note]
    assert '"caller"' in note and corpus.link_values == []
