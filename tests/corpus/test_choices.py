"""textgraph.toml."""

import pytest

from tests.toy_corpora import topical, write_table
from textgraph import Project, TextGraphError
from textgraph.corpus import read_corpus

TEXTS, REPLIES = topical([0, 1] * 10), topical([0] * 20, seed=1)


def export(path, header, rows=slice(20)):
    """Two columns of texts that are as likely as each other, then a label and a caller."""
    cells = [
        [text, reply, "ab"[n % 2], f"U{n // 2}"] for n, (text, reply) in enumerate(zip(TEXTS, REPLIES, strict=True))
    ]
    return write_table(path, header.split(), cells[rows])


def test_a_choice_is_remembered_for_its_table_and_lent_to_others_like_it(tmp_path):
    first = export(tmp_path / "a.csv", "said answered desk caller", slice(10))
    Project(None).build(tmp_path, text_column="said", label_column="desk", link_column="caller")
    first.rename(tmp_path / "renamed.csv")
    later = export(tmp_path / "b.csv", "said answered desk caller", slice(10, 20))
    (project := Project(None)).build(tmp_path)
    assert sorted(project.built.texts) == sorted(TEXTS) and project.built.labels.labelled.all()
    assert project.built.columns.links == ("caller",)
    first.with_name("renamed.csv").unlink()
    later.unlink()
    write_table(tmp_path / "c.csv", ["text"], [[TEXTS[0]]])
    corpus = read_corpus(tmp_path)
    assert corpus.texts == TEXTS[:1] and any("no table has the link column" in note for note in corpus.notes)


def test_unclear_tables_are_settled_one_at_a_time_and_classify_knows_both(tmp_path):
    export(tmp_path / "corpus/a.csv", "said answered label caller", slice(12))
    export(tmp_path / "corpus/b.csv", "asked told label caller", slice(12, 20))
    project = Project(tmp_path / "work")
    with pytest.raises(TextGraphError, match="b.csv.*--text-column"):
        project.build(tmp_path / "corpus", text_column="said")
    project.build(tmp_path / "corpus", text_column="asked")
    assert project.built.texts == TEXTS
    project.train("linear")
    new = export(tmp_path / "new.csv", "asked told label caller")
    assert Project(tmp_path / "work").classify(new).predicted.tolist() == ["a", "b"] * 10
    with pytest.raises(TextGraphError, match="could each be the text"):
        project.build(tmp_path / "corpus", forget=True)


def test_the_file_can_be_edited_and_keeps_its_comments(save, tmp_path):
    export(tmp_path / "a.csv", "text answered label caller", slice(10))
    export(tmp_path / "b.csv", "text answered label caller", slice(10, 20))
    path = save("textgraph.toml", '# 我的备注\n[tables."a.csv"]\nlabel_column = [] # 不可靠\n', "utf-8-sig")
    (project := Project(None)).build(tmp_path, text_column="answered")
    assert project.built.texts == REPLIES and project.built.labels.labelled.tolist() == [False] * 10 + [True] * 10
    assert "# 我的备注" in (text := path.read_text("utf-8")) and "[] # 不可靠" in text


def test_an_encoding_and_a_sheet_are_remembered_for_their_files_alone(save, save_workbook, tmp_path):
    save("a.csv", "text\nПривет из дома\n", "cp1251")
    save_workbook("b.xlsx", one=[["text"], ["first sheet"]], two=[["text"], ["second sheet"]])
    Project(None).build(tmp_path, encoding="cp1251", sheet="two")
    save("c.csv", "text\n三号楼的电梯又坏了，没有人来修\n", "gbk")
    assert read_corpus(tmp_path).texts == ["Привет из дома", "second sheet", "三号楼的电梯又坏了，没有人来修"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("encoder = ", "line 1|end of document"), ("encodr = 'a'", "'encodr'"), ("[tables]\na = 1", "tables cannot be")],
)
def test_a_mistake_in_the_file_is_named(save, tmp_path, content, message):
    save("a.csv", "text\nsome words\n")
    save("textgraph.toml", content)
    with pytest.raises(TextGraphError, match=f"textgraph.toml has a mistake.*({message}|heading)"):
        read_corpus(tmp_path)


def test_a_mistyped_option_is_not_remembered(tmp_path):
    export(tmp_path / "a.csv", "text answered label caller")
    for option in "text_column", "link_column", "encoder":
        with pytest.raises(TextGraphError):
            Project(None).build(tmp_path, **{option: "./nothing"})
    assert not (tmp_path / "textgraph.toml").exists()
