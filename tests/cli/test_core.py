"""The main commands, as real processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.toy_corpora import read_table, write_table

INPUTS = Path(__file__).parent.parent / "corpus/inputs"
ADDED = ["predicted", "confidence", "review", "keywords"]


def added(rows):
    return [[row[name] for name in ADDED] for row in rows]


def test_the_three_commands_chain_repeat_and_need_no_corpus_afterwards(cli, samples, qingdao_workdir, tmp_path):
    shutil.copytree(samples / "qingdao", tmp_path / "corpus")
    here = {"cwd": tmp_path, "env": os.environ | {"PYTHONHASHSEED": "123"}}
    assert "Rows: 695 (556 labelled, 139 unlabelled)" in cli("build", "corpus", **here).stdout
    report = cli("train", "--model", "dgat", **here).stdout
    assert "linear baseline  accuracy" in report and "macro-F1" in report
    assert "reused" in cli("build", "corpus", **here).stdout
    shutil.rmtree(tmp_path / "corpus")
    (tmp_path / ".textgraph/textgraph-build.safetensors").unlink()
    new = samples.parent / "new_topics.csv"
    printed = cli("classify", new, "--top-k", 3, **here).stdout
    assert printed == cli("classify", new, "--top-k", 3, "--workdir", qingdao_workdir).stdout
    rows = read_table(printed)
    assert list(rows[0]) == ["id", "text", *ADDED, "alternatives"]
    assert [row["text"] for row in rows] == [row["text"] for row in read_table(new)]
    assert [row["predicted"] for row in rows[:4]] == ["维修", "办理", "口罩", "垃圾"]
    assert all(len({row["predicted"], *row["alternatives"].split("|")}) == 3 for row in rows)


def test_ways_of_saving_a_file_give_the_same_results(cli, qingdao_workdir):
    files = "gbk.csv", "excel-unicode.txt", "bom.csv"
    first, *others = (read_table(cli("classify", INPUTS / name, "--workdir", qingdao_workdir).stdout) for name in files)
    assert first[0]["内容"].startswith("𠮷") and first[1]["predicted"] == "垃圾" and others == [first, first]


def test_widths_and_traditional_characters_change_nothing(cli, qingdao_workdir, tmp_path):
    texts = ["Ｎ９５口罩在哪裡領？", "n95口罩在哪里领?", "Ａ股ＩＰＯ募资１２.５亿", "A股IPO募资12.5亿"]
    path = write_table(tmp_path / "new.csv", ["text"], [[text] for text in texts])
    rows = read_table(cli("classify", path, "--workdir", qingdao_workdir).stdout)
    assert [row["text"] for row in rows] == texts and added(rows[::2]) == added(rows[1::2])


def test_no_evidence_means_no_label(cli, qingdao_workdir):
    rows = read_table(cli("classify", INPUTS / "no-evidence.csv", "--workdir", qingdao_workdir).stdout)
    assert len(rows) == 6
    assert all(
        not row["predicted"] and float(row["confidence"]) == 0 and "no evidence" in row["review"] for row in rows
    )


def test_odd_labels_and_a_class_with_one_example(cli, tmp_path):
    assert "Classes: 5" in cli("build", INPUTS / "labels.csv", "--workdir", tmp_path).stdout
    assert "Not evaluated, for want of examples: 消防" in cli("train", "--workdir", tmp_path).stdout
    rows = read_table(cli("classify", INPUTS / "labels.csv", "--workdir", tmp_path).stdout)
    assert [row["predicted"] for row in rows[:9]] == [row["label"].strip() for row in rows[:9]]


def test_the_user_dictionary_and_the_columns_are_saved_with_the_model(cli, tmp_path):
    rows = [["翠湖雅苑电梯坏了", "x", "甲"], ["*ST星河停牌", "y", "乙"]]
    write_table(tmp_path / "corpus/docs.csv", ["甲栏", "乙栏", "丙栏"], rows)
    shutil.copy(INPUTS / "userdict.txt", tmp_path / "corpus")
    cli("build", "corpus", "--text-column", "甲栏", "--label-column", "丙栏", cwd=tmp_path)
    cli("train", cwd=tmp_path)
    shutil.rmtree(tmp_path / "corpus")
    write_table(tmp_path / "new.csv", ["乙栏", "甲栏"], [["x", "翠湖雅苑"], ["x", "*ST星河"]])
    said = read_table(cli("classify", "new.csv", cwd=tmp_path).stdout)
    assert [(row["predicted"], row["keywords"]) for row in said] == [("甲", "翠湖雅苑"), ("乙", "*st星河")]


def test_a_folder_of_documents(cli, samples, tmp_path):
    assert (
        "Rows: 32 (28 labelled, 4 unlabelled)" in cli("build", samples / "prospectuses", "--workdir", tmp_path).stdout
    )
    cli("train", "--workdir", tmp_path)
    rows = read_table(cli("classify", samples / "prospectuses/半导体", "--workdir", tmp_path).stdout)
    assert [row["predicted"] for row in rows] == ["半导体"] * 7


def test_links_count_but_not_between_new_rows(cli, samples, papers_workdir, tmp_path):
    vision = [row["id"] for row in read_table(samples / "papers/docs.csv") if row["label"] == "vision"]
    new = write_table(tmp_path / "new.csv", ["id", "text"], [["a", "zzqx"], ["b", "zzqx"]])
    links = write_table(tmp_path / "links.csv", ["source", "target"], [["a", vision[0]], [vision[1], "a"], ["a", "b"]])
    result = cli("classify", new, "--links", links, "--workdir", papers_workdir)
    assert [row["predicted"] for row in read_table(result.stdout)] == ["vision", ""]
    assert "used 2; left out 1 between two new rows" in result.stderr
    write_table(links, ["source", "target"], [["a", vision[0]], ["a", "nobody"]])
    assert "links.csv, row 3" in cli("classify", new, "--links", links, "--workdir", papers_workdir, check=False).stderr
    write_table(new, ["id", "text"], [["a", "zzqx"], ["nobody", "x"], [vision[0], "another text"]])
    assert "own id" in cli("classify", new, "--links", links, "--workdir", papers_workdir, check=False).stderr


def test_keywords_need_no_work_folder(cli, tmp_path):
    write_table(tmp_path / "a.csv", ["内容"], [["图注意力网络用于文本分类。我们改进了图注意力网络。"], [" "]])
    rows = read_table(cli("keywords", "a.csv", "--top", 3, cwd=tmp_path).stdout)
    assert "文本分类" in rows[0]["keywords"].split("|") and list(tmp_path.iterdir()) == [tmp_path / "a.csv"]


def test_a_users_own_recipe(cli, qingdao_workdir, samples, tmp_path):
    shutil.copytree(qingdao_workdir, tmp_path / ".textgraph")
    (tmp_path / "mine.toml").write_text(
        'architecture = "dgat"\nfeatures = ["words"]\ngraphs = ["knn"]\n[graph.knn]\nneighbours = 3'
    )
    cli("train", "--model", "mine.toml", cwd=tmp_path)
    new = samples.parent / "new_topics.csv"
    assert "with mine" in cli("classify", new, cwd=tmp_path).stderr
    assert "with dgat" in cli("classify", new, "--model", "dgat", cwd=tmp_path).stderr
    assert "mdgat" in cli("models").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "missing.csv"], "missing.csv"),
        (["build", "no-text.csv"], "--text-column"),
        (["build", "one-class.csv", "--encoder", "./nowhere"], "no encoder folder"),
        (["build", "one-class.csv", "--ltp-model", "./nowhere"], "no LTP model folder"),
        (["build", "many.csv"], "the limit is 2,000"),
        (["build", "one-class.csv", "--workdir", "many.csv"], "Cannot write"),
        (["train", "--model", "dgta"], "dgat, dgat-paper"),
        (["train", "--set", "model.roudns=1"], "'roudns'"),
        (["train", "--set", "training.epochs=5"], "'epochs'"),
        (["train", "--set", "model.rounds=-1"], "at least 0"),
        (["train", "--set", 'graphs=["nkk"]'], "'nkk'"),
        (["train", "--set", 'features=["tfidf", "bert"]'], "'bert'"),
        (["train", "--set", 'name="../x"'], "can't be a file's"),
        (["train", "--workdir", "empty"], "no build"),
        (["classify", "one-class.csv", "--workdir", "empty"], "no trained model"),
        (["classify", "one-class.csv", "--model", "gat"], "Choose dgat"),
        (["classify", "one-class.csv", "--output", "one-class.csv"], "one-class.csv"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_input_gets_one_message_and_loses_nothing(cli, qingdao_workdir, tmp_path, arguments, message):
    shutil.copytree(qingdao_workdir, tmp_path / ".textgraph")
    write_table(tmp_path / "no-text.csv", ["id", "a", "b"], [["1", "2", "3"]])
    write_table(tmp_path / "one-class.csv", ["text", "label"], [["电梯", "甲"], ["垃圾", "甲"]])
    write_table(tmp_path / "many.csv", ["text", "label"], [["电梯", f"c{number}"] for number in range(2001)])
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    result = cli(*arguments, cwd=tmp_path, check=False)
    assert result.returncode == 1 and result.stderr.count("Error:") == 1 and message in result.stderr
    assert "unexpectedly" not in result.stderr
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("label", "message"), [("", "no labels"), ("甲", "at least two classes")])
def test_a_build_that_cannot_train_leaves_the_old_model_whole(cli, samples, qingdao_workdir, tmp_path, label, message):
    shutil.copytree(qingdao_workdir, tmp_path / ".textgraph")
    (tmp_path / ".textgraph/notes.txt").write_text("mine")
    cli("build", write_table(tmp_path / "a.csv", ["text", "label"], [["other words", label]]), cwd=tmp_path)
    assert message in cli("train", cwd=tmp_path, check=False).stderr
    new = samples.parent / "new_topics.csv"
    result = cli("classify", new, cwd=tmp_path)
    assert result.stdout == cli("classify", new, "--workdir", qingdao_workdir).stdout
    assert "earlier build" in result.stderr and (tmp_path / ".textgraph/notes.txt").read_text() == "mine"


def test_debug_shows_the_traceback(tmp_path):
    result = subprocess.run([sys.executable, "-m", "textgraph", "train", "--debug"], cwd=tmp_path, capture_output=True)
    assert b"Traceback" in result.stderr


def test_help_and_the_fast_model_import_no_torch(cli, samples, qingdao_workdir, tmp_path):
    traced = {"env": os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}}
    assert " numpy" not in cli("--help", **traced).stderr
    workdir = shutil.copytree(qingdao_workdir, tmp_path / "work")
    assert " torch\n" not in cli("train", "--model", "fast", "--workdir", workdir, **traced).stderr
    imports = cli("classify", samples.parent / "new_topics.csv", "--workdir", workdir, **traced).stderr
    assert " numpy" in imports and not any(f" {name}\n" in imports for name in ("torch", "sklearn", "pandas"))
