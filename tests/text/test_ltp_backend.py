import json
import os
import pickle
import shutil
import subprocess
import sys

import pytest

from textgraph.core.errors import TextGraphError
from textgraph.text import STOP, KeywordExtractor, Kind, Tokenizer

perceptron = pytest.importorskip("ltp_extension").perceptron

# jieba keeps 物业费 whole, so a cut after 物业 shows that LTP did the work.
SENTENCES = ["物业/n/O 费/n/O 太/d/O 高/a/O", "张三/nh/S-Nh 在/p/O 海尔/n/S-Ni 维修/v/O 电梯/n/O"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ltp")
    trainers = {
        "cws": perceptron.CWSTrainer(),
        "pos": perceptron.POSTrainer(["n", "d", "a", "nh", "p", "v"]),
        "ner": perceptron.NERTrainer(["O", "S-Nh", "S-Ni"]),
    }
    for columns, (task, trainer) in enumerate(trainers.items(), 1):
        lines = [" ".join("/".join(word.split("/")[:columns]) for word in line.split()) for line in SENTENCES]
        (folder / "train.txt").write_text("\n".join(lines * 30), "utf-8")
        trainer.load_train_data(str(folder / "train.txt"))
        trainer.epoch, trainer.shuffle, trainer.compress, trainer.verbose = 5, False, False, False
        trainer.train().save(str(folder / f"{task}.bin"))
    config = {"nerual": False, "tasks": {task: f"{task}.bin" for task in trainers}}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def test_ltp_cuts_tags_and_feeds_keywords(folder, rows_of, capfd):
    tokenizer = Tokenizer("ltp", [("*ST星河", "")], ltp_model=str(folder))
    tokens = tokenizer(["物業費太高, C++", "", "*ST星河", "张三在海尔维修电梯"])
    assert rows_of(tokens) == [
        ["物业", "费", "太", "高", ",", "c++"],
        [],
        ["*st星河"],
        ["张三", "在", "海尔", "维修", "电梯"],
    ]
    assert tokens.kinds[-5:].tolist() == [Kind.NAME, STOP, Kind.NAME, Kind.VERB, Kind.NOUN]
    assert "物业费" in KeywordExtractor.fit(tokens).extract(tokens).phrases[0].split("|")
    assert capfd.readouterr() == ("", "")


def test_long_texts_are_read_whole_and_rows_are_independent(folder, messy_texts, rows_of, assert_same):
    tokenizer = Tokenizer("ltp", ltp_model=str(folder))
    assert "".join(rows_of(tokenizer(["维修电梯" * 1000]))[0]) == "维修电梯" * 1000
    assert_same(tokenizer(messy_texts).take(slice(7, 20)), pickle.loads(pickle.dumps(tokenizer))(messy_texts[7:20]))


def test_a_relative_folder_is_remembered_in_full(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert Tokenizer("ltp", ltp_model=folder.name).ltp_model == str(folder.resolve())


def test_a_hub_name_is_read_through_the_hub_cache(folder, tmp_path):
    repository, commit = tmp_path / "models--LTP--legacy", "0" * 40
    shutil.copytree(folder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    script = """
from textgraph.text import Tokenizer
assert Tokenizer("ltp")(["物业费太高"]).words[0] == "物业"
Tokenizer("ltp", ltp_model="LTP/absent").check()
"""
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    errors = subprocess.run([sys.executable, "-c", script], env=offline, capture_output=True, text=True).stderr
    assert "LTP/absent is not a folder, and could not be downloaded" in errors


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("{", "no readable LTP config.json"),
        ('{"nerual": true}', "neural models"),
        ('{"nerual": false, "tasks": {"cws": "cws.bin"}}', "no pos model"),
        ('{"nerual": false, "tasks": {"cws": "config.json", "pos": "absent.bin"}}', "damaged"),
    ],
)
def test_an_unusable_model_is_refused(config, message, tmp_path):
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(TextGraphError, match=message):
        Tokenizer("ltp", ltp_model=str(tmp_path)).check()


def test_a_missing_folder_never_falls_back_to_jieba(tmp_path):
    with pytest.raises(TextGraphError, match="no LTP model folder"):
        Tokenizer("ltp", ltp_model=str(tmp_path / "absent"))(["English alone"])
