import pytest

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, read_corpus

RUSSIAN = "Лифт снова сломан"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("utf8-euro.csv", "What is the extra €1 on my statement for?"),
        ("cp1252-apostrophe.csv", "It’s broken"),
        ("gbk-valid-stars.csv", "★★★★★好评！！！"),
        ("gbk-euro.csv", "电梯维修费要五十€"),
        ("gbk-quotes.csv", "“The lamp post keeps flickering under the bridge since last week” — it’s still so"),
        ("big5.csv", "三號樓電梯又壞了，請儘快派人維修"),
    ],
)
def test_every_character_is_right(inputs, read_all, name, text):
    assert read_all(inputs / name)[0] == text


@pytest.mark.parametrize("end", ["", "5", "5\n", "50\n"])
def test_windows_euro_sign_may_end_a_file(save, read_all, end):
    path = save("a.csv", "text\n电梯维修费要".encode("gbk") + b"\x80" + end.encode())
    assert read_all(path) == ["电梯维修费要€" + end.strip()]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16", "utf-16-le"])
def test_a_long_ascii_head_does_not_hide_the_encoding(save, read_all, encoding):
    content = "id,text\n" + "1,the lift is broken again\n" * 8000 + "2,三号楼的电梯又坏了，没有人来修\n" * 5000
    assert read_all(save("a.csv", content, encoding))[-1] == "三号楼的电梯又坏了，没有人来修"


def test_one_chinese_row_among_english_ones_is_enough(save, read_all):
    assert read_all(save("a.csv", "text\n" + "the lift is broken\n" * 900 + "电梯又坏了", "gbk"))[-1] == "电梯又坏了"


def test_damage_is_never_read_as_another_encoding(inputs, save):
    with pytest.raises(TextGraphError, match="row 3.*没有人清'"):
        read_corpus(inputs / "utf8-one-cut-char.csv")
    with pytest.raises(TextGraphError, match="row 3.*'It'"):
        read_corpus(save("a.csv", "text\nIt’s broken\nIt’".encode()[:-1] + b"\n"))
    with pytest.raises(TextGraphError, match="--encoding"):
        read_corpus(save("a.csv", "text\n三号楼的电梯又坏了".encode("gbk")[:-1] + "\n垃圾没人收\n".encode("gbk")))


def test_text_that_was_saved_garbled_is_mentioned(save):
    assert "garbled" in read_corpus(save("a.csv", "text\n" + "It’s".encode().decode("cp1252"))).notes[-1]


def test_a_named_encoding_covers_every_file_that_can_be_in_it(save, tmp_path):
    save("a.csv", f"id,text\nж,{RUSSIAN}\n", "cp1251")
    with pytest.raises(TextGraphError, match="--encoding"):
        read_corpus(tmp_path)
    save("b.txt", RUSSIAN, "cp1251")
    save("c.csv", f"text\n{RUSSIAN}\n", "utf-8-sig")
    save("links.csv", "source,target\nж,b\n", "cp1251")
    save("stopwords.txt", "снова", "cp1251")
    corpus = read_corpus(tmp_path, Columns(encoding="cp1251"))
    assert (corpus.texts, corpus.stopwords, corpus.links.tolist()) == ([RUSSIAN] * 3, ["снова"], [[1, 0]])
    assert corpus.columns.encoding is None


def test_a_named_encoding_wins_over_valid_utf8(save, tmp_path, read_all):
    path = save("a.csv", "text\n小说\n", "gbk")
    assert path.read_bytes().decode() != "text\n小说\n"
    assert read_all(path, columns=Columns(encoding="gbk")) == ["小说"]
    save("b.csv", "text\n电梯又坏了\n")  # which cannot be GBK
    assert read_corpus(tmp_path, Columns(encoding="gbk")).texts == ["小说", "电梯又坏了"]


def test_a_document_with_a_bad_byte_is_read_with_a_note(inputs):
    corpus = read_corpus(inputs / "damaged")
    assert corpus.texts[0].count("\ufffd") == 1 and "0.txt: a damaged character" in corpus.notes[0]


@pytest.mark.parametrize("name", ["gkb", "base64", ""])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(TextGraphError, match="--encoding"):
        Columns(encoding=name)
