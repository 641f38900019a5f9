"""What a saved model gives away, and who may read the work folder."""

import os
import re
import shutil
import stat
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file

from tests.toy_corpora import topical
from textgraph import Project, TextGraphError
from textgraph.core.identifiers import masked, pseudonym, redacted
from textgraph.core.recipe import shipped
from textgraph.pipeline.stages import digests
from textgraph.text import normalise
from textgraph.text.spelling import spell

TEXTS = topical(np.arange(60) % 2, words=12)
PHONES = [f"1380013{row // 2:04}" for row in range(60)]  # each in two texts, so that rarity alone would not drop it
CARDS = [f"37020219900101{row:03}X" for row in range(60)]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    texts = [
        f"{text} 电话{phone} 身份证{card} zhang.{row // 2}@postbox.com solitary{chr(97 + row % 26)}{row}"
        for row, (text, phone, card) in enumerate(zip(TEXTS, PHONES, CARDS, strict=True))
    ]
    project = Project(tmp_path_factory.mktemp("private") / "work")
    project.build(pd.DataFrame({"id": CARDS, "text": texts, "label": ["甲", "乙"] * 30}))
    return project


@pytest.mark.parametrize("name", shipped())
def test_no_model_holds_a_word_or_even_the_hash_of_an_identifier(project, name):
    project.train(name, ["training.epochs=2"] if name not in ("dgat", "fast", "linear") else [])
    saved = project.folder.model_file(name).read_bytes()
    secrets = [*PHONES, *CARDS, *map(str.lower, CARDS), "zhang", "postbox"]
    for word in [*secrets, "solitary", "身份证", *" ".join(TEXTS).split()]:
        assert word.encode() not in saved
    hashes = [array for array in load_file(project.folder.model_file(name)).values() if array.dtype == np.uint64]
    assert hashes and not np.isin(spell(secrets).whole, np.concatenate(hashes)).any()


def test_the_order_of_a_texts_words_leaves_no_trace_in_the_word_tables():
    def tables(texts):
        project = Project(None)
        project.build(pd.DataFrame({"text": texts}))
        stages, index = project.built.analysis.stages, project.built.analysis.linkers["knn"].index
        return [stages.extractor.words.hashes, stages.featuriser.vocabulary.words.hashes, index.keys.indices]

    reversed_texts = [" ".join(text.split()[::-1]) for text in TEXTS]
    for ours, theirs in zip(tables(TEXTS), tables(reversed_texts), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_hashed_id_is_named_from_the_build_and_can_still_be_linked(project):
    project.train()
    assert {row.id for row in project.explain(TEXTS[0], links=[CARDS[2]]).neighbours} <= set(CARDS)
    alone = Project(None, project.folder.model_file("dgat")).explain(TEXTS[0], links=[CARDS[2]])
    assert alone.neighbours and all(re.fullmatch("#[a-z]{12}", row.id) for row in alone.neighbours)


def test_having_a_phone_number_is_still_evidence():
    texts = [
        f"{text} {phone * (row % 2)}" for row, (text, phone) in enumerate(zip(topical([0] * 60), PHONES, strict=True))
    ]
    project = Project(None)
    project.build(pd.DataFrame({"text": texts, "label": ["ham", "spam"] * 30}))
    project.train()
    [text] = topical([0], seed=1)
    assert project.predict([text, f"{text} (0532) 8888-0000"]).labels == ["ham", "spam"]


@pytest.mark.skipif(os.name != "posix", reason="permission bits")
def test_the_work_folder_and_its_files_are_their_owners_alone(project, tmp_path):
    def mode(path):
        return stat.S_IMODE(path.stat().st_mode)

    project.train("linear")
    assert mode(project.folder.path) == 0o700 and {mode(file) for file in project.folder.path.iterdir()} == {0o600}
    for name, others in ("older", []), ("shared", ["notes.txt"]):
        (folder := tmp_path / name).mkdir()
        folder.chmod(0o755)
        for file in ["textgraph-model-old.safetensors", *others]:
            (folder / file).touch(0o644)
        project.save(folder)
        assert {mode(file) for file in folder.glob("textgraph-*")} == {0o600}
        assert mode(folder) == (0o755 if others else 0o700)


@pytest.mark.parametrize(
    "number", ["555.867.5309", "138/1234/9999", "138·1234·9999", "+33 6.12.34.56.78", "１３８１２３４９９９９"]
)
def test_a_number_is_masked_however_it_is_spaced(number):
    assert not any(map(str.isdigit, masked(normalise(f"call {number} now")) + redacted(f"电话{number}，谢谢")))


def test_dates_and_prices_stay_readable():
    text = "2019-10-12 11:25 和 2019/10/12 9:30 两次收了1234.56元，见 v1.2.10"
    assert redacted(text) == text and redacted("Li.Wei@Example.com，88880000") == "***，***"


@pytest.mark.parametrize("ids", [CARDS, [f"香港中路{row}号" for row in range(60)]])
def test_a_models_file_alone_confirms_no_caller_and_no_id(tmp_path, ids):
    texts = [f"{text} {PHONES[row]}" if row < 5 else text for row, text in enumerate(TEXTS)]
    table = pd.DataFrame({"id": ids, "text": texts, "label": ["甲", "乙"] * 30, "来电号码": PHONES})
    project = Project(tmp_path / "work")
    project.build(table, link_column="来电号码")
    project.train("fast")
    file = Path(shutil.copy(project.folder.model_file("fast"), tmp_path))
    guesses = [*spell([f"来电号码: {phone}" for phone in PHONES]).whole, *digests(texts[:5])]
    guesses = [guess.tobytes() for guess in guesses] + [pseudonym(name).encode() for name in ids]
    assert not any(guess in file.read_bytes() for guess in guesses)

    notes, expected = [], project.classify(table).confidence
    alone = Project(None, file, note=notes.append).classify(table)
    assert "textgraph-key-" in notes[0] and (alone.predicted == table.label).mean() > 0.9
    with pytest.raises(TextGraphError, match="needs the model's key"):
        Project(None, file).predict(TEXTS[:1], links=[ids[:1]])
    np.testing.assert_array_equal(Project(tmp_path / "work").classify(table).confidence, expected)
    project.save(saved := tmp_path / "saved.safetensors")  # which puts a key beside it
    assert Project(None, saved).explain(TEXTS[9], links=ids[:1], values={"来电号码": PHONES[9]}).neighbours
    np.testing.assert_array_equal(Project(None, saved).classify(table).confidence, expected)


def test_an_export_holds_no_description_dictionary_entry_or_column_name(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    table = pd.DataFrame(
        {"text": "unused", "张主任摘录": [f"{text} 王小明" for text in TEXTS], "label": ["甲", "乙"] * 30}
    )
    table.to_csv(folder / "a.csv", index=False)
    (folder / "classes.csv").write_text("label,description\n甲,问李经理 13912345678\n乙,\n", "utf-8")
    (folder / "userdict.txt").write_text("王小明", "utf-8")
    project = Project(tmp_path / "work")
    project.build(folder, text_column="张主任摘录")
    project.train("fast")
    assert b"13912345678" not in project.folder.model_file("fast").read_bytes()
    project.export(small := tmp_path / "small.safetensors")
    for secret in "张主任", "王小明", "李经理":
        assert not any(form in small.read_bytes() for form in (secret.encode(), secret.encode("unicode_escape")))
    assert (Project(None, small).classify(table).predicted == table.label).mean() > 0.9


def test_the_summary_and_the_report_hold_no_identifier(tmp_path):
    project = Project(None)
    texts = [
        f"电话{phone} li{row}@postbox.com {text}" for row, (text, phone) in enumerate(zip(TEXTS, PHONES, strict=True))
    ]
    texts += [f"阳光小区五号楼电梯坏了，请联系{phone}" for phone in PHONES[:20:2]]
    project.build(pd.DataFrame({"id": CARDS + PHONES[:20:2], "text": texts, "label": ["甲", "乙"] * 35}))
    project.train("fast")
    assert {len(issue.examples) for issue in project.summarise(tmp_path / "summary.html").issues} == {1}
    project.report(tmp_path / "report.html")
    for page in tmp_path.glob("*.html"):
        assert "***" in page.read_text("utf-8") and not re.search("1380013|37020219|postbox", page.read_text("utf-8"))
