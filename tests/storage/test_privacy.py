"""What a saved model gives away, and who may read the work folder."""

import os
import re
import stat

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file

from tests.toy_corpora import topical
from textgraph import Project
from textgraph.core.recipe import shipped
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
